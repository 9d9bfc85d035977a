BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE documents (
	id VARCHAR NOT NULL, 
	namespace VARCHAR NOT NULL, 
	title VARCHAR NOT NULL, 
	visibility VARCHAR NOT NULL, 
	external_id VARCHAR, 
	hash VARCHAR NOT NULL, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	text VARCHAR NOT NULL, 
	CONSTRAINT pk_documents PRIMARY KEY (id), 
	CONSTRAINT fk_documents_namespace FOREIGN KEY(namespace) REFERENCES namespaces (name) ON DELETE CASCADE, 
	CONSTRAINT uq_documents_namespace_external_id UNIQUE (namespace, external_id)
);
INSERT INTO "documents" VALUES('doc_0664406591aeb370dcf4ca','default','Lore','public',NULL,'ab51b8b80987f3c2d003d966f59708be94f2761695cfa057208209bcc919ea73',1799077604994717,1799077604994717,'Wyverns fear bells.');
CREATE TABLE entities (
	id INTEGER NOT NULL, 
	namespace VARCHAR NOT NULL, 
	"key" VARCHAR NOT NULL, 
	entity_type VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	aliases TEXT NOT NULL, 
	visibility VARCHAR NOT NULL, 
	written_at BIGINT NOT NULL, 
	machine_id INTEGER, 
	found_by VARCHAR, 
	retired_at BIGINT, 
	index_due BIGINT, 
	CONSTRAINT pk_entities PRIMARY KEY (id), 
	CONSTRAINT fk_entities_machine_id FOREIGN KEY(machine_id) REFERENCES entities (id) ON DELETE CASCADE, 
	CONSTRAINT fk_entities_namespace FOREIGN KEY(namespace) REFERENCES namespaces (name) ON DELETE CASCADE, 
	CONSTRAINT uq_entities_namespace_key UNIQUE (namespace, "key")
);
INSERT INTO "entities" VALUES(1,'profile','me','person','me','["ぼく"]','private',1799077604905205,NULL,NULL,NULL,32479920000000000);
INSERT INTO "entities" VALUES(2,'世界','inn','place','inn','[]','public',1799077604885560,NULL,NULL,NULL,NULL);
INSERT INTO "entities" VALUES(3,'machines','atelier','machine','atelier','[]','private',1799077604920043,NULL,NULL,NULL,NULL);
INSERT INTO "entities" VALUES(4,'machines','atelier.sda','disk','sda','[]','private',1799077604922095,3,NULL,NULL,NULL);
INSERT INTO "entities" VALUES(5,'machines','atelier.sdb','disk','sdb','[]','private',1799077604923263,3,NULL,1780390800000000,NULL);
CREATE TABLE entries (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	memory_id VARCHAR, 
	document_id VARCHAR, 
	entity_id INTEGER, 
	fact VARCHAR, 
	is_whole BOOLEAN NOT NULL, 
	details BLOB NOT NULL, 
	terms BLOB NOT NULL, 
	heading VARCHAR NOT NULL, 
	text VARCHAR NOT NULL, 
	CONSTRAINT fk_entries_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE, 
	CONSTRAINT fk_entries_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_entries_entity_id FOREIGN KEY(entity_id) REFERENCES entities (id) ON DELETE CASCADE
);
INSERT INTO "entries" VALUES(1,'mem_0664406591754f7159982b',NULL,NULL,NULL,1,X'A2B3A61B7BB098FE0000000000000000000C38F93954976A000000000000000070759165406406000000000000000000000000000000000000000000000040',X'4D02A72A9F08E09062C529226374C929C253E8BCEF42269268D0A5968633AC699B196224','','東京で寿司を食べた。');
INSERT INTO "entries" VALUES(2,'mem_0664406591757519179f2d',NULL,NULL,NULL,1,X'A2B3A61B7BB098FE0000000000000000000C38F93954976A000000000000000079759165406406000000000000000000000000000000000000000000000004',X'4BA26397D546C23592F187BE4ECBC77D','','The wifi password is tanuki-2026.');
INSERT INTO "entries" VALUES(3,'mem_0664406591871b5c53dc9c',NULL,NULL,NULL,1,X'8DFF376E423AC09ED6D472E0F5DC73CAFE57BA559C1776DC00000000000000003187916540640600000000000000000000000000000000007CE660CF000028',X'7CE660CFFA383B92F9B01DEC','Owner','We deploy on Tuesdays.');
INSERT INTO "entries" VALUES(4,NULL,'doc_0664406591aeb370dcf4ca',NULL,NULL,1,X'A2B3A61B7BB098FE000000000000000033F03089785891F200000000000000009DAE9165406406000000000000000000000000000000000000000000010000',X'1995EE33C4BF6CE4FE34F8B387E03B73','Lore','Wyverns fear bells.');
INSERT INTO "entries" VALUES(5,NULL,NULL,1,'city',1,X'A2A77C267E4003480000000000000000000000000000000000000000000000000040B0ABFD1406000000000000000000000000000000000000000000020008',X'5012EC30465A63512AEFC67D87CB9FC4CDF90B0ECEE8D033','ぼく, 住まい','me, city: Osaka');
INSERT INTO "entries" VALUES(6,NULL,NULL,2,'big',1,X'8DFF376E423AC09E000000000000000000000000000000000000000000000000A2FA8F65406406000000000000000000000000000000000000000000020004',X'CB2333E949E2FBD3F7762CA5','','inn, big: 1180591620717411303424');
INSERT INTO "entries" VALUES(7,NULL,NULL,2,'flag',1,X'8DFF376E423AC09E00000000000000000000000000000000000000000000000023E58F65406406000000000000000000000000000000000000000000020000',X'CB2333E99AEBF4D18D4CFCFD','','inn, flag: true');
INSERT INTO "entries" VALUES(8,NULL,NULL,2,'float',1,X'8DFF376E423AC09E000000000000000000000000000000000000000000000000E1D98F65406406000000000000000000000000000000000000000000020004',X'CB2333E9955EA5C9B7EFDC8321DFDBF4','','inn, float: 1.0');
INSERT INTO "entries" VALUES(9,NULL,NULL,2,'nested',1,X'8DFF376E423AC09E00000000000000000000000000000000000000000000000038049065406406000000000000000000000000000000000000000000020024',X'CB2333E9F7C9DBE7CC83CFDA3E8D040E','','inn, nested: {"a":["\u0000","é"]}');
INSERT INTO "entries" VALUES(10,NULL,NULL,2,'none',1,X'8DFF376E423AC09E0000000000000000000000000000000000000000000000005FF08F65406406000000000000000000000000000000000000000000020000',X'CB2333E9CF00907F4FFCCB25','','inn, none: null');
INSERT INTO "entries" VALUES(11,NULL,NULL,2,'whole',1,X'8DFF376E423AC09E00000000000000000000000000000000000000000000000004C08F65406406000000000000000000000000000000000000000000020004',X'CB2333E94F2959C4B7EFDC83','','inn, whole: 1');
INSERT INTO "entries" VALUES(12,NULL,NULL,3,'kernel.release',1,X'6F44B04F82C962EF00000000000000000000000000000000000000000000000000043289415306000000000000000000000000000000000000000000020004',X'AB9AD25DB76A1735AB9AD25D147AB81D8567078DAFEF830903A9F3A83AB36932','カーネル, kernel','atelier, kernel: 6.9');
CREATE TABLE facts (
	labels TEXT NOT NULL, 
	source VARCHAR NOT NULL, 
	valid_to BIGINT, 
	confirmed_at BIGINT NOT NULL, 
	recorded_at BIGINT NOT NULL, 
	asserted TEXT NOT NULL, 
	entity_id INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	valid_from BIGINT NOT NULL, 
	value TEXT NOT NULL, 
	unit VARCHAR, 
	visibility VARCHAR NOT NULL, 
	CONSTRAINT pk_facts PRIMARY KEY (entity_id, "key", valid_from), 
	CONSTRAINT fk_facts_entity_id FOREIGN KEY(entity_id) REFERENCES entities (id) ON DELETE CASCADE
);
INSERT INTO "facts" VALUES('[]','owner',NULL,1799077604868100,1799077604870844,'[0]',2,'whole',1799077604868100,'1',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799077604874721,1799077604874953,'[0]',2,'float',1799077604874721,'1.0',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799077604877603,1799077604877839,'[0]',2,'flag',1799077604877603,'true',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799077604880479,1799077604880709,'[0]',2,'none',1799077604880479,'null',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799077604883106,1799077604883353,'[0]',2,'big',1799077604883106,'1180591620717411303424',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799077604885560,1799077604885768,'[0]',2,'nested',1799077604885560,'{"a":["\u0000","é"]}',NULL,'public');
INSERT INTO "facts" VALUES('["住まい"]','owner',1711929600000000,1648771200000000,1799077604888193,'[0,63072000000000]',1,'city',1585699200000000,'"Kobe"',NULL,'private');
INSERT INTO "facts" VALUES('["住まい"]','owner',32479920000000000,1711929600000000,1799077604895685,'[0]',1,'city',1711929600000000,'"Osaka"',NULL,'private');
INSERT INTO "facts" VALUES('["住まい"]','owner',NULL,32479920000000000,1799077604898273,'[0]',1,'city',32479920000000000,'"Mars"',NULL,'private');
INSERT INTO "facts" VALUES('[]','owner',1799077604905205,1799077604900852,1799077604901094,'[0]',1,'weight',1799077604900852,'60','kg','private');
INSERT INTO "facts" VALUES('[]','collector',1780390800000000,1780304400000000,1799077604924527,'[0]',3,'kernel.release',1780304400000000,'"6.8"',NULL,'private');
INSERT INTO "facts" VALUES('[]','collector',NULL,1781946000000000,1799077604945039,'[0,1555200000000]',3,'kernel.release',1780390800000000,'"6.9"',NULL,'private');
INSERT INTO "facts" VALUES('[]','collector',NULL,1781946000000000,1799077604967577,'[0]',4,'temperature_c',1781946000000000,'50',NULL,'private');
CREATE TABLE internals (
	name VARCHAR NOT NULL, 
	value BLOB NOT NULL, 
	CONSTRAINT pk_internals PRIMARY KEY (name)
);
INSERT INTO "internals" VALUES('signing key',X'AECF643672D191AF90A40E9C33F7E7A8C3C3CC7058BB970A2E1C9406233ED27A');
INSERT INTO "internals" VALUES('index version',X'31');
CREATE TABLE jobs (
	memory_id VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	due_at BIGINT NOT NULL, 
	attempts INTEGER NOT NULL, 
	lease VARCHAR, 
	CONSTRAINT pk_jobs PRIMARY KEY (memory_id, kind), 
	CONSTRAINT fk_jobs_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE
);
CREATE TABLE machines (
	entity_id INTEGER NOT NULL, 
	first_collected_at BIGINT NOT NULL, 
	collected_at BIGINT NOT NULL, 
	snapshot TEXT NOT NULL, 
	receipt TEXT NOT NULL, 
	CONSTRAINT pk_machines PRIMARY KEY (entity_id), 
	CONSTRAINT fk_machines_entity_id FOREIGN KEY(entity_id) REFERENCES entities (id) ON DELETE CASCADE
);
INSERT INTO "machines" VALUES(3,1780304400000000,1781946000000000,'{"schema":1,"machine":"atelier","collected_at":"2026-06-20T09:00:00Z","facts":{"kernel.release":"6.9"},"components":[{"entity_type":"disk","key":"sda","name":"sda","facts":{"temperature_c":50}}],"collectors":{"disks":{"status":"ok","covers":["disk"]}}}','{"machine":"atelier","collected_at":"2026-06-20T09:00:00Z","hash":"cbe348ae158dbecb3468fcdde83bb06456c19cef4a46248da5c2d74bf7ece655"}');
CREATE TABLE memories (
	id VARCHAR NOT NULL, 
	namespace VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	sensitivity VARCHAR NOT NULL, 
	created_at BIGINT NOT NULL, 
	occurred_at BIGINT, 
	thread_id VARCHAR, 
	conversation_id VARCHAR, 
	speaker VARCHAR, 
	external_id VARCHAR, 
	analysis TEXT NOT NULL, 
	corrections TEXT NOT NULL, 
	text VARCHAR NOT NULL, 
	CONSTRAINT pk_memories PRIMARY KEY (id), 
	CONSTRAINT fk_memories_namespace FOREIGN KEY(namespace) REFERENCES namespaces (name) ON DELETE CASCADE, 
	CONSTRAINT uq_memories_namespace_external_id UNIQUE (namespace, external_id)
);
INSERT INTO "memories" VALUES('mem_0664406591754f7159982b','default','analyzed','normal',1799077604980080,NULL,NULL,NULL,NULL,NULL,'{"title":"東京で寿司を食べた","summary":"東京で寿司を食べた。","tags":["東京","寿司"],"language":"ja","timeline":[],"people":[],"places":[],"claims":[],"relations":[],"analyzer":"builtin","failure":null}','{"title":"寿司","tags":["食事"]}',' 東京で寿司を食べた。
');
INSERT INTO "memories" VALUES('mem_0664406591757519179f2d','default','analyzed','secret',1799077604980089,NULL,NULL,NULL,NULL,NULL,'{"title":"The wifi password is tanuki-2026","summary":"The wifi password is tanuki-2026.","tags":["tanuki-2026","wifi","password"],"language":"en","timeline":[],"people":[],"places":[],"claims":[],"relations":[],"analyzer":"builtin","failure":null}','{}','The wifi password is tanuki-2026.');
INSERT INTO "memories" VALUES('mem_0664406591871b5c53dc9c','世界','analyzed','normal',1799077604984625,NULL,'t',NULL,'Owner','x','{"title":"We deploy on Tuesdays","summary":"We deploy on Tuesdays.","tags":["tuesdays","deploy"],"language":"en","timeline":[],"people":[],"places":[],"claims":[],"relations":[],"analyzer":"builtin","failure":null}','{}','We deploy on Tuesdays.');
CREATE TABLE namespaces (
	name VARCHAR NOT NULL, 
	CONSTRAINT pk_namespaces PRIMARY KEY (name)
);
INSERT INTO "namespaces" VALUES('default');
INSERT INTO "namespaces" VALUES('profile');
INSERT INTO "namespaces" VALUES('machines');
INSERT INTO "namespaces" VALUES('世界');
CREATE TABLE proposals (
	id VARCHAR NOT NULL, 
	memory_id VARCHAR NOT NULL, 
	entity VARCHAR NOT NULL, 
	fact VARCHAR NOT NULL, 
	value TEXT NOT NULL, 
	valid_from BIGINT NOT NULL, 
	status VARCHAR NOT NULL, 
	CONSTRAINT pk_proposals PRIMARY KEY (id), 
	CONSTRAINT fk_proposals_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE
);
CREATE TABLE readings (
	id INTEGER NOT NULL, 
	entity_id INTEGER NOT NULL, 
	day INTEGER NOT NULL, 
	"key" VARCHAR NOT NULL, 
	is_summary BOOLEAN NOT NULL, 
	extremes TEXT NOT NULL, 
	points TEXT NOT NULL, 
	CONSTRAINT pk_readings PRIMARY KEY (id), 
	CONSTRAINT fk_readings_entity_id FOREIGN KEY(entity_id) REFERENCES entities (id) ON DELETE CASCADE, 
	CONSTRAINT uq_readings_entity_id_day_key UNIQUE (entity_id, day, "key")
);
INSERT INTO "readings" VALUES(4,4,20624,'temperature_c',0,'[50,50]','[[32400,50]]');
INSERT INTO "readings" VALUES(5,4,20605,'temperature_c',1,'[31,31]','[[32400,31]]');
INSERT INTO "readings" VALUES(6,4,20606,'temperature_c',1,'[32,32]','[[32400,32]]');
INSERT INTO "readings" VALUES(7,5,20605,'temperature_c',1,'[31,31]','[[32400,31]]');
CREATE TABLE relations (
	labels TEXT NOT NULL, 
	source VARCHAR NOT NULL, 
	valid_to BIGINT, 
	confirmed_at BIGINT NOT NULL, 
	recorded_at BIGINT NOT NULL, 
	asserted TEXT NOT NULL, 
	id VARCHAR NOT NULL, 
	valid_from BIGINT NOT NULL, 
	subject_id INTEGER NOT NULL, 
	predicate VARCHAR NOT NULL, 
	object_id INTEGER NOT NULL, 
	CONSTRAINT pk_relations PRIMARY KEY (id, valid_from), 
	CONSTRAINT fk_relations_object_id FOREIGN KEY(object_id) REFERENCES entities (id) ON DELETE CASCADE, 
	CONSTRAINT fk_relations_subject_id FOREIGN KEY(subject_id) REFERENCES entities (id) ON DELETE CASCADE
);
INSERT INTO "relations" VALUES('[]','owner',NULL,1799077604911921,1799077604911907,'[0]','rel_c49f03cf674892ea0d670703',1799077604911921,1,'owns',2);
INSERT INTO "relations" VALUES('[]','collector',NULL,1781946000000000,1799077604928202,'[0,86400000000,1641600000000]','rel_e8f755fa7dc5f5cbcd104fb6',1780304400000000,3,'has_component',4);
INSERT INTO "relations" VALUES('[]','collector',1780390800000000,1780304400000000,1799077604928227,'[0]','rel_3dbe1b0f1699d9050b3baf09',1780304400000000,3,'has_component',5);
CREATE TABLE tokens (
	id VARCHAR NOT NULL, 
	hash VARCHAR NOT NULL, 
	name VARCHAR NOT NULL, 
	role VARCHAR NOT NULL, 
	namespaces TEXT NOT NULL, 
	machine VARCHAR, 
	created_at BIGINT NOT NULL, 
	revoked_at BIGINT, 
	CONSTRAINT pk_tokens PRIMARY KEY (id), 
	CONSTRAINT uq_tokens_hash UNIQUE (hash)
);
INSERT INTO "tokens" VALUES('tok_066440658f088c75ed7d57','c03eeff75491c557f885de84ea79824dd90345991ef53c8f4c7f045c8b464493','owner.token','owner','[]',NULL,1799077604821177,NULL);
CREATE TABLE vectors (
	entry_id INTEGER NOT NULL, 
	vector BLOB NOT NULL, 
	CONSTRAINT pk_vectors PRIMARY KEY (entry_id), 
	CONSTRAINT fk_vectors_entry_id FOREIGN KEY(entry_id) REFERENCES entries (id) ON DELETE CASCADE
);
CREATE INDEX ix_entities_index_due ON entities (index_due);
CREATE INDEX ix_entities_machine_id ON entities (machine_id);
CREATE INDEX ix_facts_entity_id_valid_to_key ON facts (entity_id, valid_to, "key");
CREATE INDEX ix_jobs_kind_due_at ON jobs (kind, due_at);
CREATE INDEX ix_relations_object_id ON relations (object_id);
CREATE INDEX ix_relations_subject_id ON relations (subject_id);
CREATE INDEX ix_proposals_memory_id ON proposals (memory_id);
CREATE INDEX ix_entries_memory_id ON entries (memory_id);
CREATE INDEX ix_entries_document_id ON entries (document_id);
CREATE INDEX ix_entries_entity_id ON entries (entity_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('entries',12);
COMMIT;
