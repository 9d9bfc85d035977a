BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE backlog (
	is_bulk BOOLEAN NOT NULL, 
	id VARCHAR NOT NULL, 
	CONSTRAINT pk_backlog PRIMARY KEY (is_bulk, id)
)
 WITHOUT ROWID

;
CREATE TABLE "documents" (
	id VARCHAR NOT NULL, 
	namespace VARCHAR NOT NULL, 
	visibility VARCHAR NOT NULL, 
	is_secret BOOLEAN DEFAULT 0 NOT NULL, 
	is_chat BOOLEAN DEFAULT 0 NOT NULL, 
	unsorted_from INTEGER, 
	title VARCHAR NOT NULL, 
	external_id VARCHAR, 
	hash VARCHAR NOT NULL, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	turns TEXT DEFAULT '[]' NOT NULL, 
	text VARCHAR NOT NULL, 
	CONSTRAINT pk_documents PRIMARY KEY (id), 
	CONSTRAINT fk_documents_namespace FOREIGN KEY(namespace) REFERENCES namespaces (name) ON DELETE CASCADE, 
	CONSTRAINT uq_documents_namespace_external_id UNIQUE (namespace, external_id)
);
INSERT INTO "documents" VALUES('doc_0664433e182765a23a8be5','default','public',0,0,NULL,'Lore',NULL,'ab51b8b80987f3c2d003d966f59708be94f2761695cfa057208209bcc919ea73',1799089827620697,1799089827620697,'[]','Wyverns fear bells.');
INSERT INTO "documents" VALUES('doc_0664433e1b6fcda85fefe1','default','private',0,1,0,'Move','chatgpt:move','8115543354a65a9b8bfbee2041577ad1c6b5133c2ea948ff72c691502cdd3217',1750000000000000,1750000180000000,'[{"id":"m0","model":null,"at":"2025-06-15T15:06:40Z","start":32,"end":49},{"id":"m1","model":"ChatGPT","at":"2025-06-15T15:07:40Z","start":85,"end":97},{"id":"m3","model":"ChatGPT","at":"2025-06-15T15:09:40Z","start":133,"end":139}]','## Owner, 2025-06-15 15:06 UTC

I live in Sendai.

## ChatGPT, 2025-06-15 15:07 UTC

A fine city.

## ChatGPT, 2025-06-15 15:09 UTC

Noted.
');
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
INSERT INTO "entities" VALUES(1,'profile','me','person','me','["ぼく"]','private',1799089827561907,NULL,NULL,NULL,32479920000000000);
INSERT INTO "entities" VALUES(2,'世界','inn','place','inn','[]','public',1799089827549058,NULL,NULL,NULL,NULL);
INSERT INTO "entities" VALUES(3,'machines','atelier','machine','atelier','[]','private',1799089827570439,NULL,NULL,NULL,NULL);
INSERT INTO "entities" VALUES(4,'machines','atelier.sda','disk','sda','[]','private',1799089827571979,3,NULL,NULL,NULL);
INSERT INTO "entities" VALUES(5,'machines','atelier.sdb','disk','sdb','[]','private',1799089827572701,3,NULL,1780390800000000,NULL);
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
	text VARCHAR NOT NULL, model VARCHAR, said_at BIGINT, 
	CONSTRAINT fk_entries_memory_id FOREIGN KEY(memory_id) REFERENCES memories (id) ON DELETE CASCADE, 
	CONSTRAINT fk_entries_document_id FOREIGN KEY(document_id) REFERENCES documents (id) ON DELETE CASCADE, 
	CONSTRAINT fk_entries_entity_id FOREIGN KEY(entity_id) REFERENCES entities (id) ON DELETE CASCADE
);
INSERT INTO "entries" VALUES(1,'mem_0664433e17f12e9987b432',NULL,NULL,NULL,1,X'A2B3A61B7BB098FE0000000000000000000C38F93954976A00000000000000004CF1173E436406000000000000000000000000000000000000000000000040',X'4D02A72A9F08E09062C529226374C929C253E8BCEF42269268D0A5968633AC699B196224','','東京で寿司を食べた。',NULL,NULL);
INSERT INTO "entries" VALUES(2,'mem_0664433e17f15347b85216',NULL,NULL,NULL,1,X'A2B3A61B7BB098FE0000000000000000000C38F93954976A000000000000000057F1173E436406000000000000000000000000000000000000000000000004',X'4BA26397D546C23592F187BE4ECBC77D','','The wifi password is tanuki-2026.',NULL,NULL);
INSERT INTO "entries" VALUES(3,'mem_0664433e18014add7cabff',NULL,NULL,NULL,1,X'8DFF376E423AC09ED6D472E0F5DC73CAFE57BA559C1776DC00000000000000005C01183E43640600000000000000000000000000000000007CE660CF000028',X'7CE660CFFA383B92F9B01DEC','Owner','We deploy on Tuesdays.',NULL,NULL);
INSERT INTO "entries" VALUES(4,NULL,'doc_0664433e182765a23a8be5',NULL,NULL,1,X'A2B3A61B7BB098FE0000000000000000188D32B5BFFB6F4600000000000000005927183E436406000000000000000000000000000000000000000000010000',X'1995EE33C4BF6CE4FE34F8B387E03B73','Lore','Wyverns fear bells.',NULL,NULL);
INSERT INTO "entries" VALUES(5,NULL,NULL,1,'city',1,X'A2A77C267E4003480000000000000000000000000000000000000000000000000040B0ABFD1406000000000000000000000000000000000000000000020008',X'5012EC30465A63512AEFC67D87CB9FC4CDF90B0ECEE8D033','ぼく, 住まい','me, city: Osaka',NULL,NULL);
INSERT INTO "entries" VALUES(6,NULL,NULL,2,'big',1,X'8DFF376E423AC09E0000000000000000000000000000000000000000000000001408173E436406000000000000000000000000000000000000000000020004',X'CB2333E949E2FBD3F7762CA5','','inn, big: 1180591620717411303424',NULL,NULL);
INSERT INTO "entries" VALUES(7,NULL,NULL,2,'flag',1,X'8DFF376E423AC09E00000000000000000000000000000000000000000000000041F8163E436406000000000000000000000000000000000000000000020000',X'CB2333E99AEBF4D18D4CFCFD','','inn, flag: true',NULL,NULL);
INSERT INTO "entries" VALUES(8,NULL,NULL,2,'float',1,X'8DFF376E423AC09E000000000000000000000000000000000000000000000000E1EE163E436406000000000000000000000000000000000000000000020004',X'CB2333E9955EA5C9B7EFDC8321DFDBF4','','inn, float: 1.0',NULL,NULL);
INSERT INTO "entries" VALUES(9,NULL,NULL,2,'nested',1,X'8DFF376E423AC09E000000000000000000000000000000000000000000000000820F173E436406000000000000000000000000000000000000000000020024',X'CB2333E9F7C9DBE7CC83CFDA3E8D040E','','inn, nested: {"a":["\u0000","é"]}',NULL,NULL);
INSERT INTO "entries" VALUES(10,NULL,NULL,2,'none',1,X'8DFF376E423AC09E0000000000000000000000000000000000000000000000005E00173E436406000000000000000000000000000000000000000000020000',X'CB2333E9CF00907F4FFCCB25','','inn, none: null',NULL,NULL);
INSERT INTO "entries" VALUES(11,NULL,NULL,2,'whole',1,X'8DFF376E423AC09E0000000000000000000000000000000000000000000000003CD5163E436406000000000000000000000000000000000000000000020004',X'CB2333E94F2959C4B7EFDC83','','inn, whole: 1',NULL,NULL);
INSERT INTO "entries" VALUES(12,NULL,NULL,3,'kernel.release',1,X'6F44B04F82C962EF00000000000000000000000000000000000000000000000000043289415306000000000000000000000000000000000000000000020004',X'AB9AD25DB76A1735AB9AD25D147AB81D8567078DAFEF830903A9F3A83AB36932','カーネル, kernel','atelier, kernel: 6.9',NULL,NULL);
INSERT INTO "entries" VALUES(13,'mem_0664433e1b6ffd879cf853',NULL,NULL,NULL,1,X'A2B3A61B7BB098FE0000000000000000C1E5B313278B899D000000000000000000605BA09D3706000000000000000000000000000000000000000000000128',X'AF2C0F53274609B1','','I live in Sendai.',NULL,NULL);
INSERT INTO "entries" VALUES(17,NULL,'doc_0664433e1b6fcda85fefe1',NULL,NULL,0,X'A2B3A61B7BB098FE0000000000000000E6B991A1129BD769000000000000000000E7EEA39D3706000000000000000000000000000000000000000000010180',X'78373EEF9254A9BE5012EC30','Move','A fine city.','ChatGPT',1750000060000000);
INSERT INTO "entries" VALUES(18,NULL,'doc_0664433e1b6fcda85fefe1',NULL,NULL,0,X'A2B3A61B7BB098FE0000000000000000E6B991A1129BD769000000000000000000F515AB9D3706000000000000000000000000000000000000000000010180',X'78373EEF14FABDCF','Move','Noted.','ChatGPT',1750000180000000);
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
INSERT INTO "facts" VALUES('[]','owner',NULL,1799089827534140,1799089827537257,'[0]',2,'whole',1799089827534140,'1',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799089827540705,1799089827540903,'[0]',2,'float',1799089827540705,'1.0',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799089827543105,1799089827543260,'[0]',2,'flag',1799089827543105,'true',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799089827545182,1799089827545347,'[0]',2,'none',1799089827545182,'null',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799089827547156,1799089827547309,'[0]',2,'big',1799089827547156,'1180591620717411303424',NULL,'public');
INSERT INTO "facts" VALUES('[]','owner',NULL,1799089827549058,1799089827549217,'[0]',2,'nested',1799089827549058,'{"a":["\u0000","é"]}',NULL,'public');
INSERT INTO "facts" VALUES('["住まい"]','owner',1711929600000000,1648771200000000,1799089827551221,'[0,63072000000000]',1,'city',1585699200000000,'"Kobe"',NULL,'private');
INSERT INTO "facts" VALUES('["住まい"]','owner',32479920000000000,1711929600000000,1799089827555753,'[0]',1,'city',1711929600000000,'"Osaka"',NULL,'private');
INSERT INTO "facts" VALUES('["住まい"]','owner',NULL,32479920000000000,1799089827557935,'[0]',1,'city',32479920000000000,'"Mars"',NULL,'private');
INSERT INTO "facts" VALUES('[]','owner',1799089827561907,1799089827559683,1799089827559886,'[0]',1,'weight',1799089827559683,'60','kg','private');
INSERT INTO "facts" VALUES('[]','collector',1780390800000000,1780304400000000,1799089827573657,'[0]',3,'kernel.release',1780304400000000,'"6.8"',NULL,'private');
INSERT INTO "facts" VALUES('[]','collector',NULL,1781946000000000,1799089827589553,'[0,1555200000000]',3,'kernel.release',1780390800000000,'"6.9"',NULL,'private');
INSERT INTO "facts" VALUES('[]','collector',NULL,1781946000000000,1799089827599155,'[0]',4,'temperature_c',1781946000000000,'50',NULL,'private');
CREATE TABLE forgotten (
	mark VARCHAR NOT NULL, 
	CONSTRAINT pk_forgotten PRIMARY KEY (mark)
)
 WITHOUT ROWID

;
INSERT INTO "forgotten" VALUES('ddee499c14293feb8364bcb16ffd2cd3');
INSERT INTO "forgotten" VALUES('fb42a49cc7ad8e6b1985bbe2b4c25e0a');
CREATE TABLE internals (
	name VARCHAR NOT NULL, 
	value BLOB NOT NULL, 
	CONSTRAINT pk_internals PRIMARY KEY (name)
);
INSERT INTO "internals" VALUES('signing key',X'F7B7A30CAD05CFB08804A5180868EC9BFE9EFA21754E3B3820EB774A706CE683');
INSERT INTO "internals" VALUES('index version',X'31');
INSERT INTO "internals" VALUES('daily backup',X'323032372D30312D30345431393A31303A32372E3530333431362B30303A3030');
CREATE TABLE jobs (
	memory_id VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	due_at BIGINT NOT NULL, 
	attempts INTEGER NOT NULL, 
	lease VARCHAR, is_bulk BOOLEAN DEFAULT 0 NOT NULL, queued_at BIGINT DEFAULT '0' NOT NULL, 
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
CREATE TABLE "memories" (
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
	category VARCHAR, 
	chat_id VARCHAR, 
	CONSTRAINT pk_memories PRIMARY KEY (id), 
	CONSTRAINT uq_memories_namespace_external_id UNIQUE (namespace, external_id), 
	CONSTRAINT fk_memories_namespace FOREIGN KEY(namespace) REFERENCES namespaces (name) ON DELETE CASCADE, 
	CONSTRAINT fk_memories_chat_id FOREIGN KEY(chat_id) REFERENCES documents (id) ON DELETE CASCADE
);
INSERT INTO "memories" VALUES('mem_0664433e17f12e9987b432','default','analyzed','normal',1799089827606860,NULL,NULL,NULL,NULL,NULL,'{"title":"東京で寿司を食べた","summary":"東京で寿司を食べた。","tags":["東京","寿司"],"language":"ja","timeline":[],"people":[],"places":[],"claims":[],"relations":[],"analyzer":"builtin","failure":null}','{"title":"寿司","tags":["食事"]}',' 東京で寿司を食べた。
',NULL,NULL);
INSERT INTO "memories" VALUES('mem_0664433e17f15347b85216','default','analyzed','secret',1799089827606871,NULL,NULL,NULL,NULL,NULL,'{"title":"The wifi password is tanuki-2026","summary":"The wifi password is tanuki-2026.","tags":["tanuki-2026","wifi","password"],"language":"en","timeline":[],"people":[],"places":[],"claims":[],"relations":[],"analyzer":"builtin","failure":null}','{}','The wifi password is tanuki-2026.',NULL,NULL);
INSERT INTO "memories" VALUES('mem_0664433e18014add7cabff','世界','analyzed','normal',1799089827610972,NULL,'t',NULL,'Owner','x','{"title":"We deploy on Tuesdays","summary":"We deploy on Tuesdays.","tags":["tuesdays","deploy"],"language":"en","timeline":[],"people":[],"places":[],"claims":[],"relations":[],"analyzer":"builtin","failure":null}','{}','We deploy on Tuesdays.',NULL,NULL);
INSERT INTO "memories" VALUES('mem_0664433e1b6ffd879cf853','default','analyzed','normal',1799089827835905,1750000000000000,NULL,'chatgpt:move',NULL,'turn:39557b499e275f412a77f31c12f1a823','{"title":"I live in Sendai","summary":"I live in Sendai.","tags":["sendai","live"],"language":"en","timeline":[],"people":[],"places":[],"claims":[{"subject":"me","predicate":"city","object":"Sendai"}],"relations":[],"analyzer":"builtin","failure":null}','{}','I live in Sendai.','profile','doc_0664433e1b6fcda85fefe1');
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
INSERT INTO "proposals" VALUES('prop_0664433e1b6ffdd8b37966','mem_0664433e1b6ffd879cf853','profile/me','city','"Sendai"',1750000000000000,'pending');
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
INSERT INTO "relations" VALUES('[]','owner',NULL,1799089827565388,1799089827565383,'[0]','rel_c49f03cf674892ea0d670703',1799089827565388,1,'owns',2);
INSERT INTO "relations" VALUES('[]','collector',NULL,1781946000000000,1799089827576883,'[0,86400000000,1641600000000]','rel_e8f755fa7dc5f5cbcd104fb6',1780304400000000,3,'has_component',4);
INSERT INTO "relations" VALUES('[]','collector',1780390800000000,1780304400000000,1799089827576908,'[0]','rel_3dbe1b0f1699d9050b3baf09',1780304400000000,3,'has_component',5);
CREATE TABLE revisits (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	entry_id INTEGER
);
INSERT INTO "revisits" VALUES(1,NULL);
INSERT INTO "revisits" VALUES(2,14);
INSERT INTO "revisits" VALUES(3,15);
INSERT INTO "revisits" VALUES(4,16);
CREATE TABLE sessions (
	hash VARCHAR NOT NULL, 
	token_id VARCHAR NOT NULL, 
	is_link BOOLEAN NOT NULL, 
	expires_at BIGINT NOT NULL, 
	CONSTRAINT pk_sessions PRIMARY KEY (hash), 
	CONSTRAINT fk_sessions_token_id FOREIGN KEY(token_id) REFERENCES tokens (id) ON DELETE CASCADE
);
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
INSERT INTO "tokens" VALUES('tok_0664433e16245c17cb2906','d082d3e51ac870d3729456a76dcd04d215ad9551647c932ebd6f18a685c40fd2','owner.token','owner','[]',NULL,1799089827488901,NULL);
CREATE TABLE vectors (
	entry_id INTEGER NOT NULL, 
	vector BLOB NOT NULL, batch INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_vectors PRIMARY KEY (entry_id), 
	CONSTRAINT fk_vectors_entry_id FOREIGN KEY(entry_id) REFERENCES entries (id) ON DELETE CASCADE
);
CREATE TABLE writes (
	id INTEGER NOT NULL, 
	total BIGINT NOT NULL, 
	staling BIGINT NOT NULL, naming BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_writes PRIMARY KEY (id)
);
INSERT INTO "writes" VALUES(1,0,0,0);
CREATE INDEX ix_entities_index_due ON entities (index_due);
CREATE INDEX ix_entities_machine_id ON entities (machine_id);
CREATE INDEX ix_facts_entity_id_valid_to_key ON facts (entity_id, valid_to, "key");
CREATE INDEX ix_relations_object_id ON relations (object_id);
CREATE INDEX ix_relations_subject_id ON relations (subject_id);
CREATE INDEX ix_proposals_memory_id ON proposals (memory_id);
CREATE INDEX ix_entries_memory_id ON entries (memory_id);
CREATE INDEX ix_entries_document_id ON entries (document_id);
CREATE INDEX ix_entries_entity_id ON entries (entity_id);
CREATE INDEX ix_documents_hash ON documents (hash);
CREATE INDEX ix_documents_unsorted_from ON documents (unsorted_from);
CREATE INDEX ix_memories_chat_id ON memories (chat_id) WHERE chat_id IS NOT NULL;
CREATE INDEX ix_jobs_kind_is_bulk_due_at ON jobs (kind, is_bulk, due_at);
CREATE INDEX ix_vectors_batch ON vectors (batch);
CREATE INDEX ix_memories_status_id ON memories (status, id) WHERE status = 'analysis_failed';
CREATE INDEX ix_proposals_status_id ON proposals (status, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('revisits',4);
INSERT INTO "sqlite_sequence" VALUES('entries',18);
COMMIT;
