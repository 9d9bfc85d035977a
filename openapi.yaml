# Generated from the routes by "make openapi".
openapi: 3.1.0
info:
  title: Local Knowledge Registry
  version: 0.1.0
  description: 'Facts with their history, narrative memories, and answers that pass through no model.


    Press **Authorize** and paste a token. `lkr token show` prints the owner''s.


    Errors are `application/problem+json`. A body may be 16 MiB, a text 200,000 characters, and a fact''s value 32 levels
    deep.'
security:
- token: []
tags:
- name: Service
  description: Questions, and the state of the service.
- name: Recall
  description: Finding what is relevant among memories, documents and facts.
- name: Memories
  description: Narrative text, stored raw first and analysed afterwards.
- name: Proposals
  description: Facts that the LLM read in memories. None counts until the owner accepts it.
- name: Documents
  description: Reference text, which recall finds a passage at a time.
- name: Namespaces
  description: Groups of entities and memories. `default`, `profile` and `machines` are built in.
- name: Entities
  description: 'Things that have facts: the owner, machines, projects, places.'
- name: Facts
  description: An entity's values, each with the time through which it held.
- name: Relations
  description: Links between entities, each with the time through which it held.
- name: Machines
  description: The snapshots that collectors post, and what they show over time.
- name: Transfer
  description: Data in and out. `lkr import` and `lkr export` call these.
- name: Tokens
  description: Access for gateways, guests and collectors. Only the owner manages tokens.
paths:
  /v1/answer:
    post:
      operationId: answer_question
      tags:
      - Service
      summary: Answer question
      description: Answer from stored facts, with no model. The same question on the same facts and day gives the same bytes.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Question'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Answer'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
  /v1/route:
    post:
      operationId: route_message
      tags:
      - Service
      summary: Route message
      description: How the gateway would answer a chat message. It decides with no LLM, and does nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RouteQuery'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Route'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
  /v1/status:
    get:
      operationId: read_status
      tags:
      - Service
      summary: Read status
      description: What is stored, what work is waiting, and how each machine's collectors fared.
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Status'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
  /health:
    get:
      operationId: check_health
      tags:
      - Service
      summary: Check health
      description: Answers as soon as the service can take requests. It needs no token.
      security: []
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
  /v1/recall:
    post:
      operationId: recall
      tags:
      - Recall
      summary: Recall
      description: Search by keywords and meaning. When nothing is relevant there are no hits.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/RecallQuery'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Hits'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
  /v1/context:
    post:
      operationId: build_context
      tags:
      - Recall
      summary: Build context
      description: What is relevant, as a small block for a model's prompt. It holds no secret memory, and is never remembered.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/ContextQuery'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Context'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
  /v1/memories:
    get:
      operationId: list_memories
      tags:
      - Memories
      summary: List memories
      description: Memories, the last saved first.
      parameters:
      - name: namespace
        in: query
        required: false
        description: Only memories of this namespace.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      - name: status
        in: query
        required: false
        description: Only memories in this state.
        schema:
          enum:
          - analysis_failed
          - analyzed
          - any
          - raw_only
          default: any
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/MemoryPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
    post:
      operationId: save_memory
      tags:
      - Memories
      summary: Save memory
      description: Store the text at once. It is on disk before the reply, and analysis follows in the background.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewMemory'
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SavedMemory'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '409':
          $ref: '#/components/responses/409'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/memories/batch:
    post:
      operationId: save_memories
      tags:
      - Memories
      summary: Save memories
      description: Store many texts, all or none.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewMemories'
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Memories'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '409':
          $ref: '#/components/responses/409'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/memories/{memory_id}:
    patch:
      operationId: correct_memory
      tags:
      - Memories
      summary: Correct memory
      description: Set metadata that no later analysis changes. The text itself is never rewritten.
      parameters:
      - name: memory_id
        in: path
        required: true
        description: The memory's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - mem_0657a1b2c3d4e5f60718ab
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Correction'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Memory'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
    delete:
      operationId: forget_memory
      tags:
      - Memories
      summary: Forget memory
      description: Delete the memory with all that was derived from it, from the disk too. An imported turn leaves its chat.
      parameters:
      - name: memory_id
        in: path
        required: true
        description: The memory's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - mem_0657a1b2c3d4e5f60718ab
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
    get:
      operationId: read_memory
      tags:
      - Memories
      summary: Read memory
      description: One memory, with its metadata.
      parameters:
      - name: memory_id
        in: path
        required: true
        description: The memory's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - mem_0657a1b2c3d4e5f60718ab
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Memory'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/memories/{memory_id}/reanalyze:
    post:
      operationId: reanalyze_memory
      tags:
      - Memories
      summary: Reanalyze memory
      description: Queue the memory to be analysed again. Corrections stay.
      parameters:
      - name: memory_id
        in: path
        required: true
        description: The memory's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - mem_0657a1b2c3d4e5f60718ab
      responses:
        '202':
          description: Accepted
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Memory'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/proposals:
    get:
      operationId: list_proposals
      tags:
      - Proposals
      summary: List proposals
      description: Proposals, those of the oldest memory first.
      parameters:
      - name: status
        in: query
        required: false
        description: Only proposals in this state.
        schema:
          enum:
          - accepted
          - pending
          - rejected
          default: pending
      - name: memory_id
        in: query
        required: false
        description: Only those that cite this memory.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ProposalPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
  /v1/proposals/{proposal_id}:
    get:
      operationId: read_proposal
      tags:
      - Proposals
      summary: Read proposal
      description: One proposal.
      parameters:
      - name: proposal_id
        in: path
        required: true
        description: The proposal's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - prop_0657a1b2c3d4e5f60718ab
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Proposal'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/proposals/{proposal_id}/accept:
    post:
      operationId: accept_proposal
      tags:
      - Proposals
      summary: Accept proposal
      description: Store it as a private fact that holds from the memory's time and has the memory as its source.
      parameters:
      - name: proposal_id
        in: path
        required: true
        description: The proposal's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - prop_0657a1b2c3d4e5f60718ab
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Acceptance'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Proposal'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '409':
          $ref: '#/components/responses/409'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/proposals/{proposal_id}/reject:
    post:
      operationId: reject_proposal
      tags:
      - Proposals
      summary: Reject proposal
      description: Turn it down. Analysing the memory again does not bring it back.
      parameters:
      - name: proposal_id
        in: path
        required: true
        description: The proposal's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - prop_0657a1b2c3d4e5f60718ab
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Proposal'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '409':
          $ref: '#/components/responses/409'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/documents:
    get:
      operationId: list_documents
      tags:
      - Documents
      summary: List documents
      description: Documents without their text, the oldest first.
      parameters:
      - name: namespace
        in: query
        required: false
        description: Only documents of this namespace.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DocumentInfoPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
    post:
      operationId: save_document
      tags:
      - Documents
      summary: Save document
      description: Store a document, or update the one with this `external_id`. One that is unchanged is not indexed again.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewDocument'
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DocumentInfo'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '409':
          $ref: '#/components/responses/409'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/documents/{document_id}:
    get:
      operationId: read_document
      tags:
      - Documents
      summary: Read document
      description: One document, with its text.
      parameters:
      - name: document_id
        in: path
        required: true
        description: The document's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - doc_0657a1b2c3d4e5f60718ab
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Document'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
    delete:
      operationId: delete_document
      tags:
      - Documents
      summary: Delete document
      description: Delete the document and its passages, from the disk too. With a chat go the memories that came from it.
      parameters:
      - name: document_id
        in: path
        required: true
        description: The document's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - doc_0657a1b2c3d4e5f60718ab
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/namespaces:
    get:
      operationId: list_namespaces
      tags:
      - Namespaces
      summary: List namespaces
      description: The namespaces that the caller can see, by name.
      parameters:
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/NamespacePage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
  /v1/namespaces/{ns}:
    delete:
      operationId: delete_namespace
      tags:
      - Namespaces
      summary: Delete namespace
      description: Delete the namespace and everything in it, history and memories included. A built-in one is refused.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '409':
          $ref: '#/components/responses/409'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
    get:
      operationId: read_namespace
      tags:
      - Namespaces
      summary: Read namespace
      description: One namespace.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Namespace'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
    put:
      operationId: put_namespace
      tags:
      - Namespaces
      summary: Put namespace
      description: Create the namespace, unless it exists.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewNamespace'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Namespace'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/namespaces/{ns}/entities:
    get:
      operationId: list_entities
      tags:
      - Entities
      summary: List entities
      description: The entities of a namespace, by key.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: entity_type
        in: query
        required: false
        description: Only entities of this type.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EntityPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/namespaces/{ns}/entities/{key}:
    delete:
      operationId: delete_entity
      tags:
      - Entities
      summary: Delete entity
      description: Delete the entity with its facts, relations and history, and a machine's components. `profile/me` is refused.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: key
        in: path
        required: true
        description: The entity's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - me
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '409':
          $ref: '#/components/responses/409'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
    get:
      operationId: read_entity
      tags:
      - Entities
      summary: Read entity
      description: The entity with its facts, now or at another time.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: key
        in: path
        required: true
        description: The entity's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - me
      - name: as_of
        in: query
        required: false
        description: Read what held at this time, not now.
        schema:
          type: string
          format: date-time
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/EntityWithFacts'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
    put:
      operationId: put_entity
      tags:
      - Entities
      summary: Put entity
      description: Create the entity, or change it. Its facts stay.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: key
        in: path
        required: true
        description: The entity's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - me
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewEntity'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Entity'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/namespaces/{ns}/entities/{key}/facts:
    get:
      operationId: list_facts
      tags:
      - Facts
      summary: List facts
      description: The entity's facts, by key.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: key
        in: path
        required: true
        description: The entity's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - me
      - name: as_of
        in: query
        required: false
        description: Read what held at this time, not now.
        schema:
          type: string
          format: date-time
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FactPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/namespaces/{ns}/entities/{key}/facts/{fact}:
    get:
      operationId: read_fact
      tags:
      - Facts
      summary: Read fact
      description: The value that holds now, or at another time.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: key
        in: path
        required: true
        description: The entity's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - me
      - name: fact
        in: path
        required: true
        description: The fact's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - city
      - name: as_of
        in: query
        required: false
        description: Read what held at this time, not now.
        schema:
          type: string
          format: date-time
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Fact'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
    put:
      operationId: put_fact
      tags:
      - Facts
      summary: Put fact
      description: Assert a value. One for an earlier time goes into the history, and one for a later time waits for it.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: key
        in: path
        required: true
        description: The entity's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - me
      - name: fact
        in: path
        required: true
        description: The fact's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - city
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewFact'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Fact'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '409':
          $ref: '#/components/responses/409'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
    delete:
      operationId: delete_fact
      tags:
      - Facts
      summary: Delete fact
      description: End the fact now, and drop values set for later. Its history stays, unless erased.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: key
        in: path
        required: true
        description: The entity's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - me
      - name: fact
        in: path
        required: true
        description: The fact's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - city
      - name: erase
        in: query
        required: false
        description: Delete the history too.
        schema:
          type: boolean
          default: false
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/namespaces/{ns}/entities/{key}/facts/{fact}/history:
    get:
      operationId: read_fact_history
      tags:
      - Facts
      summary: Read fact history
      description: Every value that the key has had, newest first.
      parameters:
      - name: ns
        in: path
        required: true
        description: The namespace's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - profile
      - name: key
        in: path
        required: true
        description: The entity's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - me
      - name: fact
        in: path
        required: true
        description: The fact's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - city
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          format: date-time
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/FactPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/relations:
    get:
      operationId: list_relations
      tags:
      - Relations
      summary: List relations
      description: The relations that hold now, or at another time.
      parameters:
      - name: subject
        in: query
        required: false
        description: Only relations from this `namespace/key`.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
          maxLength: 401
      - name: predicate
        in: query
        required: false
        description: Only relations with this predicate.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      - name: object
        in: query
        required: false
        description: Only relations to this `namespace/key`.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
          maxLength: 401
      - name: as_of
        in: query
        required: false
        description: Read what held at this time, not now.
        schema:
          type: string
          format: date-time
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RelationPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
    post:
      operationId: add_relation
      tags:
      - Relations
      summary: Add relation
      description: Relate two entities. Other relations between them stay.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/NewRelation'
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Relation'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/relations/{relation_id}:
    get:
      operationId: read_relation
      tags:
      - Relations
      summary: Read relation
      description: One relation, unless it has ended.
      parameters:
      - name: relation_id
        in: path
        required: true
        description: The relation's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - rel_5d41402abc4b2a76b9719d91
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Relation'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
    delete:
      operationId: delete_relation
      tags:
      - Relations
      summary: Delete relation
      description: End the relation now. Its history stays, unless erased.
      parameters:
      - name: relation_id
        in: path
        required: true
        description: The relation's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - rel_5d41402abc4b2a76b9719d91
      - name: erase
        in: query
        required: false
        description: Delete the history too.
        schema:
          type: boolean
          default: false
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/relations/{relation_id}/history:
    get:
      operationId: read_relation_history
      tags:
      - Relations
      summary: Read relation history
      description: Every time through which the relation has held, newest first.
      parameters:
      - name: relation_id
        in: path
        required: true
        description: The relation's id.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - rel_5d41402abc4b2a76b9719d91
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          format: date-time
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RelationPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/snapshots:
    post:
      operationId: post_snapshot
      tags:
      - Machines
      summary: Post snapshot
      description: Scrub the snapshot and store it as facts. One that arrives late goes into the history.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Snapshot'
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/StoredSnapshot'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '409':
          $ref: '#/components/responses/409'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/machines/{machine}/snapshot:
    get:
      operationId: read_receipt
      tags:
      - Machines
      summary: Read receipt
      description: The hash of the snapshot that arrived last, by which a collector verifies that it was stored.
      parameters:
      - name: machine
        in: path
        required: true
        description: The machine's name.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - atelier
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Receipt'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/changes:
    get:
      operationId: list_changes
      tags:
      - Machines
      summary: List changes
      description: What changed on the machines, newest first. Temperatures and other gauges are not changes.
      parameters:
      - name: machine
        in: query
        required: false
        description: Only changes of this machine.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      - name: since
        in: query
        required: false
        description: Only from this time on.
        schema:
          type: string
          format: date-time
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^-?[0-9]{1,16}(\.([0-9a-f]{2})*){2}$(?!\n)
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ChangePage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
  /v1/machines/{key}/readings/{fact}:
    get:
      operationId: list_readings
      tags:
      - Machines
      summary: List readings
      description: The time series of a temperature or a counter, newest first. Days past the last 14 have one summary each.
      parameters:
      - name: key
        in: path
        required: true
        description: A machine's name, or a component's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - atelier.disk-4f1c9a
      - name: fact
        in: path
        required: true
        description: The fact's key.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - temperature_c
      - name: since
        in: query
        required: false
        description: Only from this time on.
        schema:
          type: string
          format: date-time
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          format: date-time
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ReadingPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/import:
    post:
      operationId: import_items
      tags:
      - Transfer
      summary: Import items
      description: Store the chats, notes, facts and exported records that are new. Recall finds them once they are indexed.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: '#/components/schemas/Batch'
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Tally'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
  /v1/export:
    get:
      operationId: export_everything
      tags:
      - Transfer
      summary: Export everything
      description: Everything but tokens, as it is at one moment. A line is an item of an import, between a header and an
        end.
      responses:
        '200':
          description: OK
          content:
            application/x-ndjson: {}
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
  /v1/tokens:
    post:
      operationId: create_token
      tags:
      - Tokens
      summary: Create token
      description: Make a token. The reply is the only place where it is ever shown.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
              - $ref: '#/components/schemas/NewAssistantToken'
              - $ref: '#/components/schemas/NewOwnerToken'
              - $ref: '#/components/schemas/NewPublicToken'
              - $ref: '#/components/schemas/NewScopedToken'
              - $ref: '#/components/schemas/NewCollectorToken'
              discriminator:
                propertyName: role
                mapping:
                  assistant: '#/components/schemas/NewAssistantToken'
                  owner: '#/components/schemas/NewOwnerToken'
                  public: '#/components/schemas/NewPublicToken'
                  scoped: '#/components/schemas/NewScopedToken'
                  collector: '#/components/schemas/NewCollectorToken'
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/IssuedToken'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '413':
          $ref: '#/components/responses/413'
        '415':
          $ref: '#/components/responses/415'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
    get:
      operationId: list_tokens
      tags:
      - Tokens
      summary: List tokens
      description: The tokens that work, oldest first.
      parameters:
      - name: revoked
        in: query
        required: false
        description: List the revoked tokens instead.
        schema:
          type: boolean
          default: false
      - name: limit
        in: query
        required: false
        description: The most items on the page.
        schema:
          type: integer
          minimum: 1
          maximum: 1000
          default: 100
      - name: cursor
        in: query
        required: false
        description: '`next` of the page before.'
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/TokenPage'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
  /v1/tokens/{token_id}:
    delete:
      operationId: revoke_token
      tags:
      - Tokens
      summary: Revoke token
      description: Stop the token from working, at once. If it is the one in `owner.token`, that file gets a new one.
      parameters:
      - name: token_id
        in: path
        required: true
        description: The token's id, not the token.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - tok_0657a1b2c3d4e5f60718ab
      responses:
        '204':
          description: No Content
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
    get:
      operationId: read_token
      tags:
      - Tokens
      summary: Read token
      description: One token's name, role and scope.
      parameters:
      - name: token_id
        in: path
        required: true
        description: The token's id, not the token.
        schema:
          type: string
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxLength: 200
          examples:
          - tok_0657a1b2c3d4e5f60718ab
      responses:
        '200':
          description: OK
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Token'
        '400':
          $ref: '#/components/responses/400'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '404':
          $ref: '#/components/responses/404'
        '503':
          $ref: '#/components/responses/503'
  /v1/sign-in-links:
    post:
      operationId: create_sign_in_link
      tags:
      - Tokens
      summary: Create sign in link
      description: For `lkr open`. The session that it begins ends when this token is revoked.
      responses:
        '201':
          description: Created
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/SignInLink'
        '401':
          $ref: '#/components/responses/401'
        '403':
          $ref: '#/components/responses/403'
        '503':
          $ref: '#/components/responses/503'
        '507':
          $ref: '#/components/responses/507'
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
  responses:
    '400':
      description: The request is not valid. `detail` says where.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '401':
      description: The token is missing, unknown or revoked.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '403':
      description: The token's role may not do this, or the request came from another site's page.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '404':
      description: A record is missing, or hidden from this token.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '409':
      description: The request conflicts with what is stored.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '413':
      description: The body is over the limit.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '415':
      description: The body is not `application/json`.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '503':
      description: The PostgreSQL server cannot be reached.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
    '507':
      description: The database could not be written, and nothing was stored.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
  schemas:
    Answer:
      title: Answer
      description: An answer in Markdown, or a refusal to guess.
      type: object
      properties:
        answered:
          type: boolean
        text:
          description: Empty when declined.
          examples:
          - The CPU of atelier is AMD Ryzen 7 8845HS.
          type: string
        facts:
          type: array
          items:
            $ref: '#/components/schemas/CitedFact'
      required:
      - answered
      - text
      - facts
    CitedFact:
      title: CitedFact
      description: A fact that an answer was built from.
      type: object
      properties:
        entity:
          description: '`namespace/key`'
          examples:
          - machines/atelier
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        key:
          examples:
          - cpu.model
          type: string
        value:
          examples:
          - AMD Ryzen 7 8845HS
        confirmed_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
      required:
      - entity
      - key
      - value
      - confirmed_at
    Question:
      title: Question
      description: Any chat message. What is not a question about stored facts is declined.
      type: object
      properties:
        question:
          examples:
          - What CPU do I have?
          type: string
          maxLength: 200000
          minLength: 1
        language:
          description: Of the answer. The question's, unless given.
          anyOf:
          - enum:
            - en
            - ja
          - type: 'null'
          default: null
      required:
      - question
      additionalProperties: false
      examples:
      - question: What CPU do I have?
    Route:
      title: Route
      description: Who should answer a message.
      type: object
      properties:
        route:
          description: '`registry` if `/v1/answer` answers it, and `local` if the model needs nothing from the web.'
          enum:
          - local
          - registry
          - research
          - save
          - url
          - web
        think:
          description: Whether a model that can think should.
          type: boolean
      required:
      - route
      - think
    RouteQuery:
      title: RouteQuery
      description: A chat message, as the user typed it.
      type: object
      properties:
        message:
          examples:
          - 明日の大阪の天気は？
          type: string
          maxLength: 200000
          minLength: 1
          pattern: ^[^\x00]*$
      required:
      - message
      additionalProperties: false
      examples:
      - message: 明日の大阪の天気は？
    Status:
      title: Status
      description: The state of the service and of its background work.
      type: object
      properties:
        version:
          examples:
          - 0.1.0
          type: string
        database_id:
          description: The same for a database and its backups.
          type: string
        pending:
          description: Jobs that are due or running, and what awaits indexing or a vector.
          type: integer
        unindexed:
          description: Imported memories, documents and entities that recall cannot find yet.
          type: integer
        embedder:
          enum:
          - failed
          - loading
          - 'off'
          - ready
        llm:
          description: '`failed` while it cannot be reached.'
          enum:
          - failed
          - loading
          - 'off'
          - ready
        notices:
          description: What a model is loading, or why it failed.
          type: array
          items:
            type: string
        counts:
          $ref: '#/components/schemas/Counts'
        machines:
          type: array
          items:
            $ref: '#/components/schemas/MachineStatus'
      required:
      - version
      - database_id
      - pending
      - unindexed
      - embedder
      - llm
      - notices
      - counts
      - machines
    Counts:
      title: Counts
      description: How much the caller can see.
      type: object
      properties:
        namespaces:
          type: integer
        entities:
          type: integer
        facts:
          type: integer
        relations:
          type: integer
        memories:
          type: integer
        documents:
          type: integer
        proposals:
          description: Those that await the owner.
          type: integer
      required:
      - namespaces
      - entities
      - facts
      - relations
      - memories
      - documents
      - proposals
    MachineStatus:
      title: MachineStatus
      description: How a machine's latest collection went, and what needs attention, the worst first.
      type: object
      properties:
        machine:
          examples:
          - atelier
          type: string
          maxLength: 99
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        collected_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        collectors:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Outcome'
        attention:
          type: array
          items:
            $ref: '#/components/schemas/Concern'
      required:
      - machine
      - collected_at
      - collectors
      - attention
    Outcome:
      title: Outcome
      description: How one collector fared.
      type: object
      properties:
        status:
          enum:
          - absent
          - denied
          - failed
          - ok
        covers:
          description: 'What an `ok` collector saw all of, so that anything missing from it is retired: prefixes of machine
            facts (`cpu.`), entity types (`gpu`), and prefixes of component facts (`gpu.driver`).'
          type: array
          items:
            examples:
            - kaiten
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxItems: 100
          default: []
        detail:
          anyOf:
          - description: Why something is missing, and what to do.
            type: string
            maxLength: 1000
          - type: 'null'
          default: null
      required:
      - status
      additionalProperties: false
      examples:
      - status: absent
    Concern:
      title: Concern
      description: Something that the machine's owner should look at.
      type: object
      properties:
        entity:
          description: '`namespace/key`'
          examples:
          - machines/vault.disk-c05d31
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        kind:
          enum:
          - degraded
          - failing
          - full
          - growing
          - silent
        text:
          examples:
          - 'disk sdb is degraded: 184 reallocated sectors'
          type: string
      required:
      - entity
      - kind
      - text
    Health:
      title: Health
      description: The service is up.
      type: object
      properties:
        status:
          enum:
          - ok
      required:
      - status
    Hits:
      title: Hits
      description: What is relevant, the best first.
      type: object
      properties:
        hits:
          type: array
          items:
            $ref: '#/components/schemas/Hit'
        method:
          description: '`keywords` if the embedder is off, not ready, or did not answer in time.'
          enum:
          - hybrid
          - keywords
        notice:
          description: Why vectors were not used, if they should have been.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - hits
      - method
      - notice
    Hit:
      title: Hit
      description: A memory, a passage of a document, or a fact.
      type: object
      properties:
        id:
          description: Of the memory or document. For a fact, `namespace/entity/key`.
          examples:
          - mem_0657a1
          type: string
        kind:
          enum:
          - fact
          - memory
          - passage
        score:
          description: How likely it is to be relevant.
          type: number
          minimum: 0
          maximum: 1
        text:
          description: Of a long memory, the passage that fits best.
          type: string
        namespace:
          type: string
        at:
          examples:
          - '2026-06-10T09:00:00Z'
          description: When it occurred, or else was saved. For a fact, since when it holds.
          type: string
          format: date-time
        origin:
          description: A memory's speaker, a document's title or a fact's source.
          anyOf:
          - type: string
          - type: 'null'
        is_whole:
          description: If not, there is more to read at its `id`.
          type: boolean
        model:
          description: Of an imported chat, the AI that wrote this. Such words may be wrong.
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - id
      - kind
      - score
      - text
      - namespace
      - at
      - origin
      - is_whole
    RecallQuery:
      title: RecallQuery
      description: What to look for, and where.
      type: object
      properties:
        query:
          description: Keywords, a question or a chat message.
          examples:
          - When do we deploy?
          type: string
          maxLength: 200000
          minLength: 1
          pattern: ^[^\x00]*$
        namespace:
          description: Only from this namespace.
          anyOf:
          - examples:
            - kaiten
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          - type: 'null'
          default: null
        thread_id:
          description: Also the memories of this chat thread.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        kind:
          description: Only of this kind.
          anyOf:
          - enum:
            - fact
            - memory
            - passage
          - type: 'null'
          default: null
        tag:
          description: Only memories with this tag.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        since:
          description: Only what is dated this time or later.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
          default: null
        until:
          description: Only what is dated before this time.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
          default: null
        min_score:
          description: 0 turns the relevance gate off.
          type: number
          minimum: 0
          maximum: 1
          default: 0.5
        limit:
          type: number
          description: The most hits.
          minimum: 1
          maximum: 100
          multipleOf: 1
          default: 10
      required:
      - query
      additionalProperties: false
      examples:
      - query: When do we deploy?
    Context:
      title: Context
      description: A block of reference text for a model's prompt.
      type: object
      properties:
        text:
          description: Empty when nothing is relevant.
          type: string
        sources:
          type: array
          items:
            $ref: '#/components/schemas/Source'
        method:
          description: '`keywords` if the embedder is off, not ready, or did not answer in time.'
          enum:
          - hybrid
          - keywords
        notice:
          description: Why vectors were not used, if they should have been.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - text
      - sources
      - method
      - notice
    Source:
      title: Source
      description: One item of a context block.
      type: object
      properties:
        id:
          type: string
        kind:
          enum:
          - fact
          - memory
          - passage
        score:
          type: number
          minimum: 0
          maximum: 1
        bytes:
          description: What it takes of the block.
          type: integer
        is_cut:
          description: Whether it was shortened to fit.
          type: boolean
      required:
      - id
      - kind
      - score
      - bytes
      - is_cut
    ContextQuery:
      title: ContextQuery
      description: What to look for, and how much room there is for it.
      type: object
      properties:
        query:
          description: Keywords, a question or a chat message.
          examples:
          - When do we deploy?
          type: string
          maxLength: 200000
          minLength: 1
          pattern: ^[^\x00]*$
        namespace:
          description: Only from this namespace.
          anyOf:
          - examples:
            - kaiten
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          - type: 'null'
          default: null
        thread_id:
          description: Also the memories of this chat thread.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        kind:
          description: Only of this kind.
          anyOf:
          - enum:
            - fact
            - memory
            - passage
          - type: 'null'
          default: null
        tag:
          description: Only memories with this tag.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        since:
          description: Only what is dated this time or later.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
          default: null
        until:
          description: Only what is dated before this time.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
          default: null
        min_score:
          description: 0 turns the relevance gate off.
          type: number
          minimum: 0
          maximum: 1
          default: 0.5
        limit:
          type: number
          description: The most hits.
          minimum: 1
          maximum: 100
          multipleOf: 1
          default: 10
        max_bytes:
          type: number
          description: The most bytes of UTF-8 in the block.
          minimum: 256
          maximum: 1048576
          multipleOf: 1
          default: 4096
      required:
      - query
      additionalProperties: false
      examples:
      - query: When do we deploy?
    MemoryPage:
      title: MemoryPage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Memory'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    Memory:
      title: Memory
      description: Raw text, and the metadata that a worker adds to it.
      type: object
      properties:
        title:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        summary:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        tags:
          type: array
          items:
            type: string
          default: []
        language:
          examples:
          - ja
          anyOf:
          - type: string
          - type: 'null'
          default: null
        timeline:
          type: array
          items:
            $ref: '#/components/schemas/Event'
          default: []
        people:
          type: array
          items:
            type: string
          default: []
        places:
          type: array
          items:
            type: string
          default: []
        claims:
          type: array
          items:
            $ref: '#/components/schemas/Statement'
          default: []
        relations:
          type: array
          items:
            $ref: '#/components/schemas/Statement'
          default: []
        analyzer:
          description: What made the metadata.
          examples:
          - builtin
          anyOf:
          - type: string
          - type: 'null'
          default: null
        failure:
          description: Why the analysis failed.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        id:
          examples:
          - mem_0657a1b2c3d4e5f60718ab
          type: string
        namespace:
          examples:
          - default
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        text:
          examples:
          - We deploy only on Tuesdays.
          type: string
        status:
          enum:
          - analysis_failed
          - analyzed
          - raw_only
        sensitivity:
          description: Only the owner can read a `secret` memory.
          enum:
          - normal
          - secret
          - sensitive
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        occurred_at:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        thread_id:
          anyOf:
          - type: string
          - type: 'null'
        conversation_id:
          anyOf:
          - type: string
          - type: 'null'
        speaker:
          anyOf:
          - type: string
          - type: 'null'
        external_id:
          anyOf:
          - type: string
          - type: 'null'
        category:
          description: What an imported turn was sorted as.
          anyOf:
          - enum:
            - decision
            - life_experience
            - profile
            - project
            - work_history
          - type: 'null'
        chat_id:
          description: The document of the chat that it was imported from.
          anyOf:
          - type: string
          - type: 'null'
        corrected:
          description: The fields that the owner set, which no analysis changes.
          type: array
          items:
            type: string
      required:
      - id
      - namespace
      - text
      - status
      - sensitivity
      - created_at
      - occurred_at
      - thread_id
      - conversation_id
      - speaker
      - external_id
      - category
      - chat_id
      - corrected
    Event:
      title: Event
      description: A date that the text mentions.
      type: object
      properties:
        date:
          description: A year, month or day, as precise as the text.
          examples:
          - 2026-06
          type: string
          pattern: ^[0-9]{4}(-[0-9]{2}){0,2}(/[0-9]{4}(-[0-9]{2}){1,2})?$(?!\n)
        text:
          description: The sentence that mentions it.
          type: string
      required:
      - date
      - text
    Statement:
      title: Statement
      description: Something that the text asserts.
      type: object
      properties:
        subject:
          type: string
        predicate:
          type: string
        object:
          type: string
      required:
      - subject
      - predicate
      - object
    SavedMemory:
      title: SavedMemory
      description: A memory that is on disk.
      type: object
      properties:
        title:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        summary:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        tags:
          type: array
          items:
            type: string
          default: []
        language:
          examples:
          - ja
          anyOf:
          - type: string
          - type: 'null'
          default: null
        timeline:
          type: array
          items:
            $ref: '#/components/schemas/Event'
          default: []
        people:
          type: array
          items:
            type: string
          default: []
        places:
          type: array
          items:
            type: string
          default: []
        claims:
          type: array
          items:
            $ref: '#/components/schemas/Statement'
          default: []
        relations:
          type: array
          items:
            $ref: '#/components/schemas/Statement'
          default: []
        analyzer:
          description: What made the metadata.
          examples:
          - builtin
          anyOf:
          - type: string
          - type: 'null'
          default: null
        failure:
          description: Why the analysis failed.
          anyOf:
          - type: string
          - type: 'null'
          default: null
        id:
          examples:
          - mem_0657a1b2c3d4e5f60718ab
          type: string
        namespace:
          examples:
          - default
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        text:
          examples:
          - We deploy only on Tuesdays.
          type: string
        status:
          enum:
          - analysis_failed
          - analyzed
          - raw_only
        sensitivity:
          description: Only the owner can read a `secret` memory.
          enum:
          - normal
          - secret
          - sensitive
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        occurred_at:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        thread_id:
          anyOf:
          - type: string
          - type: 'null'
        conversation_id:
          anyOf:
          - type: string
          - type: 'null'
        speaker:
          anyOf:
          - type: string
          - type: 'null'
        external_id:
          anyOf:
          - type: string
          - type: 'null'
        category:
          description: What an imported turn was sorted as.
          anyOf:
          - enum:
            - decision
            - life_experience
            - profile
            - project
            - work_history
          - type: 'null'
        chat_id:
          description: The document of the chat that it was imported from.
          anyOf:
          - type: string
          - type: 'null'
        corrected:
          description: The fields that the owner set, which no analysis changes.
          type: array
          items:
            type: string
        notice:
          description: Says so if a context block was dropped from the text.
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required:
      - id
      - namespace
      - text
      - status
      - sensitivity
      - created_at
      - occurred_at
      - thread_id
      - conversation_id
      - speaker
      - external_id
      - category
      - chat_id
      - corrected
    NewMemory:
      title: NewMemory
      description: Text to remember. It is stored as sent, less any context block that the registry issued.
      type: object
      properties:
        text:
          examples:
          - We deploy only on Tuesdays.
          type: string
          maxLength: 200000
          minLength: 1
          pattern: ^[^\x00]*$
        namespace:
          examples:
          - default
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          default: default
        occurred_at:
          description: When it happened or was said.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
          default: null
        thread_id:
          description: Limits the memory to one chat thread.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        conversation_id:
          description: Memories that share it are consecutive turns.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        speaker:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        external_id:
          description: Your own id, unique in the namespace. Repeating it with the same text saves nothing new.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
      required:
      - text
      additionalProperties: false
      examples:
      - text: We deploy only on Tuesdays.
        namespace: default
    Memories:
      title: Memories
      description: The saved memories, in the order they were sent.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/SavedMemory'
      required:
      - items
    NewMemories:
      title: NewMemories
      description: Memories that are saved together or not at all.
      type: object
      properties:
        items:
          examples:
          - - text: 猫が好き。
          type: array
          items:
            $ref: '#/components/schemas/NewMemory'
          maxItems: 1000
      required:
      - items
      additionalProperties: false
      examples:
      - items:
        - text: 猫が好き。
    Correction:
      title: Correction
      description: Metadata that lasts through every later analysis. Null hands a field back to the analyser.
      type: object
      properties:
        title:
          examples:
          - Deploy days
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
        summary:
          anyOf:
          - type: string
            maxLength: 200000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: 'null'
        tags:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
            maxItems: 50
          - type: 'null'
        people:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
            maxItems: 50
          - type: 'null'
        places:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
            maxItems: 50
          - type: 'null'
        timeline:
          anyOf:
          - type: array
            items:
              $ref: '#/components/schemas/Event'
            maxItems: 50
          - type: 'null'
        sensitivity:
          description: Only the owner can lower it.
          anyOf:
          - enum:
            - normal
            - secret
            - sensitive
          - type: 'null'
      required: []
      additionalProperties: false
      examples:
      - title: Deploy days
    ProposalPage:
      title: ProposalPage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Proposal'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    Proposal:
      title: Proposal
      description: A fact that a memory suggests.
      type: object
      properties:
        id:
          examples:
          - prop_0657a1b2c3d4e5f60718ab
          type: string
        memory_id:
          description: The memory that it cites.
          examples:
          - mem_0657a1b2c3d4e5f60718ab
          type: string
        entity:
          description: '`namespace/key`'
          examples:
          - profile/me
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        fact:
          examples:
          - lives_in
          type: string
        value:
          examples:
          - Osaka
        valid_from:
          examples:
          - '2026-06-10T09:00:00Z'
          description: When the memory occurred, or else was saved.
          type: string
          format: date-time
        status:
          enum:
          - accepted
          - pending
          - rejected
      required:
      - id
      - memory_id
      - entity
      - fact
      - value
      - valid_from
      - status
    Acceptance:
      title: Acceptance
      description: What to store in place of what was proposed. An entity that does not exist is made.
      type: object
      properties:
        entity:
          anyOf:
          - description: '`namespace/key`'
            type: string
            maxLength: 401
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
          - type: 'null'
          default: null
        fact:
          anyOf:
          - examples:
            - kaiten
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          - type: 'null'
          default: null
        value: {}
      required: []
      additionalProperties: false
      examples:
      - {}
    DocumentInfoPage:
      title: DocumentInfoPage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/DocumentInfo'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    DocumentInfo:
      title: DocumentInfo
      description: A document, less its text.
      type: object
      properties:
        id:
          examples:
          - doc_0657a1b2c3d4e5f60718ab
          type: string
        namespace:
          examples:
          - default
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        title:
          examples:
          - Restoring the NAS
          type: string
        visibility:
          enum:
          - private
          - public
        is_chat:
          description: An imported chat. Only the owner and assistants can read it.
          type: boolean
        is_secret:
          description: It was imported, and seems to hold a secret. Only the owner reads it.
          type: boolean
        external_id:
          anyOf:
          - type: string
          - type: 'null'
        hash:
          description: SHA-256 of the text in UTF-8.
          type: string
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        updated_at:
          examples:
          - '2026-06-10T09:00:00Z'
          description: When its title or text last changed, or a chat went on.
          type: string
          format: date-time
      required:
      - id
      - namespace
      - title
      - visibility
      - is_chat
      - is_secret
      - external_id
      - hash
      - created_at
      - updated_at
    NewDocument:
      title: NewDocument
      description: Text to search. It is stored exactly as sent.
      type: object
      properties:
        title:
          examples:
          - Restoring the NAS
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        text:
          examples:
          - Boot the rescue stick, then import the pool with zpool import tank.
          type: string
          maxLength: 2000000
          minLength: 1
          pattern: ^[^\x00]*$
        namespace:
          examples:
          - default
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          default: default
        visibility:
          description: '`private` for a new document, and kept in an update, unless given.'
          anyOf:
          - enum:
            - private
            - public
          - type: 'null'
          default: null
        external_id:
          description: Your own id, unique in the namespace. Repeating it updates the document.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
      required:
      - title
      - text
      additionalProperties: false
      examples:
      - title: Restoring the NAS
        text: Boot the rescue stick, then import the pool with zpool import tank.
        namespace: default
    Document:
      title: Document
      description: A document.
      type: object
      properties:
        id:
          examples:
          - doc_0657a1b2c3d4e5f60718ab
          type: string
        namespace:
          examples:
          - default
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        title:
          examples:
          - Restoring the NAS
          type: string
        visibility:
          enum:
          - private
          - public
        is_chat:
          description: An imported chat. Only the owner and assistants can read it.
          type: boolean
        is_secret:
          description: It was imported, and seems to hold a secret. Only the owner reads it.
          type: boolean
        external_id:
          anyOf:
          - type: string
          - type: 'null'
        hash:
          description: SHA-256 of the text in UTF-8.
          type: string
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        updated_at:
          examples:
          - '2026-06-10T09:00:00Z'
          description: When its title or text last changed, or a chat went on.
          type: string
          format: date-time
        text:
          type: string
      required:
      - id
      - namespace
      - title
      - visibility
      - is_chat
      - is_secret
      - external_id
      - hash
      - created_at
      - updated_at
      - text
    NamespacePage:
      title: NamespacePage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Namespace'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    Namespace:
      title: Namespace
      description: A group of entities, memories and documents, and the unit of a scoped token's access.
      type: object
      properties:
        name:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
      required:
      - name
    NewNamespace:
      title: NewNamespace
      description: A namespace has only its name.
      type: object
      properties: {}
      required: []
      additionalProperties: false
      examples:
      - {}
    EntityPage:
      title: EntityPage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Entity'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    Entity:
      title: Entity
      description: A thing that has facts. It is referred to as `namespace/key`.
      type: object
      properties:
        namespace:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        key:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        entity_type:
          examples:
          - project
          type: string
        name:
          examples:
          - Kaiten
          type: string
        aliases:
          type: array
          items:
            type: string
        visibility:
          enum:
          - private
          - public
        retired_at:
          description: When a component left its machine.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
      required:
      - namespace
      - key
      - entity_type
      - name
      - aliases
      - visibility
      - retired_at
    EntityWithFacts:
      title: EntityWithFacts
      description: An entity and its facts at one moment.
      type: object
      properties:
        namespace:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        key:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        entity_type:
          examples:
          - project
          type: string
        name:
          examples:
          - Kaiten
          type: string
        aliases:
          type: array
          items:
            type: string
        visibility:
          enum:
          - private
          - public
        retired_at:
          description: When a component left its machine.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        facts:
          type: object
          additionalProperties:
            $ref: '#/components/schemas/Fact'
      required:
      - namespace
      - key
      - entity_type
      - name
      - aliases
      - visibility
      - retired_at
      - facts
    Fact:
      title: Fact
      description: One value of a key, and the time through which it held.
      type: object
      properties:
        key:
          examples:
          - city
          type: string
        value:
          examples:
          - Osaka
        unit:
          anyOf:
          - type: string
          - type: 'null'
        labels:
          type: array
          items:
            type: string
        visibility:
          enum:
          - private
          - public
        source:
          examples:
          - owner
          type: string
        valid_from:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        valid_to:
          description: When it stopped holding, or null.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        confirmed_at:
          examples:
          - '2026-06-10T09:00:00Z'
          description: The latest time for which it was asserted.
          type: string
          format: date-time
        recorded_at:
          examples:
          - '2026-06-10T09:00:00Z'
          description: When the registry first heard it.
          type: string
          format: date-time
      required:
      - key
      - value
      - unit
      - labels
      - visibility
      - source
      - valid_from
      - valid_to
      - confirmed_at
      - recorded_at
    NewEntity:
      title: NewEntity
      description: On an existing entity, a field that is left out keeps its value.
      type: object
      properties:
        entity_type:
          examples:
          - project
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        name:
          description: The key, unless given.
          examples:
          - Kaiten
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        aliases:
          description: Other names for it.
          examples:
          - - 回転プロジェクト
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
            maxItems: 50
          - type: 'null'
          default: null
        visibility:
          description: '`private`, unless given.'
          examples:
          - private
          anyOf:
          - enum:
            - private
            - public
          - type: 'null'
          default: null
      required:
      - entity_type
      additionalProperties: false
      examples:
      - entity_type: project
        name: Kaiten
        aliases:
        - 回転プロジェクト
        visibility: private
    FactPage:
      title: FactPage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Fact'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    NewFact:
      title: NewFact
      description: A value for a key. A new value closes the old one; an equal value only confirms it.
      type: object
      properties:
        value:
          description: Any JSON, up to 65,536 bytes and 32 levels deep.
          examples:
          - Osaka
        unit:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        labels:
          description: Other words for the key. Kept, unless given.
          examples:
          - - 住まい
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
            maxItems: 50
          - type: 'null'
          default: null
        visibility:
          description: A new value is `private` unless given. `private` also hides earlier values.
          anyOf:
          - enum:
            - private
            - public
          - type: 'null'
          default: null
        valid_from:
          description: Since when it holds. Now, unless given.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
          default: null
        source:
          description: Where it comes from. `owner`, unless given.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
      required:
      - value
      additionalProperties: false
      examples:
      - value: Osaka
        labels:
        - 住まい
    RelationPage:
      title: RelationPage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Relation'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    Relation:
      title: Relation
      description: A link between two entities, and the time through which it held.
      type: object
      properties:
        id:
          description: The same for as long as subject, predicate and object are.
          type: string
        subject:
          description: '`namespace/key`'
          examples:
          - projects/kaiten
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        predicate:
          examples:
          - runs_on
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        object:
          description: '`namespace/key`'
          examples:
          - machines/vault
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        labels:
          type: array
          items:
            type: string
        source:
          examples:
          - owner
          type: string
        valid_from:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        valid_to:
          description: When it stopped holding, or null.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        confirmed_at:
          examples:
          - '2026-06-10T09:00:00Z'
          description: The latest time for which it was asserted.
          type: string
          format: date-time
        recorded_at:
          examples:
          - '2026-06-10T09:00:00Z'
          description: When the registry first heard it.
          type: string
          format: date-time
      required:
      - id
      - subject
      - predicate
      - object
      - labels
      - source
      - valid_from
      - valid_to
      - confirmed_at
      - recorded_at
    NewRelation:
      title: NewRelation
      description: A link between two entities. Posting it again confirms it.
      type: object
      properties:
        subject:
          description: '`namespace/key`'
          examples:
          - projects/kaiten
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        predicate:
          examples:
          - runs_on
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        object:
          description: '`namespace/key`'
          examples:
          - machines/vault
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        labels:
          description: Other words for the predicate.
          examples:
          - - 稼働先
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
            maxItems: 50
          - type: 'null'
          default: null
        valid_from:
          description: Since when it holds. Now, unless given.
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
          default: null
        source:
          description: Where it comes from. `owner`, unless given.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
      required:
      - subject
      - predicate
      - object
      additionalProperties: false
      examples:
      - subject: projects/kaiten
        predicate: runs_on
        object: machines/vault
        labels:
        - 稼働先
    StoredSnapshot:
      title: StoredSnapshot
      description: A stored snapshot and what it changed. A machine's first snapshot changes nothing.
      type: object
      properties:
        machine:
          examples:
          - atelier
          type: string
          maxLength: 99
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        collected_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        hash:
          description: SHA-256 of the snapshot as it was posted.
          type: string
        changes:
          type: array
          items:
            $ref: '#/components/schemas/Change'
      required:
      - machine
      - collected_at
      - hash
      - changes
    Change:
      title: Change
      description: A fact that changed, or, where `fact` is null, a component that came or went.
      type: object
      properties:
        at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        machine:
          examples:
          - atelier
          type: string
          maxLength: 99
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        entity:
          description: '`namespace/key`'
          examples:
          - machines/atelier
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        entity_type:
          examples:
          - machine
          type: string
        name:
          examples:
          - atelier
          type: string
        kind:
          enum:
          - added
          - changed
          - removed
        fact:
          examples:
          - kernel.release
          anyOf:
          - type: string
          - type: 'null'
        old:
          examples:
          - 6.8.0-51-generic
        new:
          examples:
          - 6.8.0-60-generic
      required:
      - at
      - machine
      - entity
      - entity_type
      - name
      - kind
      - fact
      - old
      - new
    Snapshot:
      title: Snapshot
      description: A machine's hardware at one moment.
      type: object
      properties:
        schema:
          enum:
          - 1
        machine:
          examples:
          - atelier
          type: string
          maxLength: 99
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        collected_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        facts:
          description: A value that is not known is absent.
          examples:
          - os.name: Linux Mint 22.1
            cpu.physical_cores: 8
          type: object
          propertyNames:
            examples:
            - kaiten
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          additionalProperties:
            anyOf:
            - type: string
              maxLength: 1000
            - type: boolean
            - type: integer
              minimum: -1000000000000000000
              maximum: 1000000000000000000
            - type: number
              minimum: -1.0e+18
              maximum: 1.0e+18
            - type: array
              items:
                type: string
                maxLength: 1000
              maxItems: 256
          maxProperties: 500
          default: {}
        components:
          type: array
          items:
            $ref: '#/components/schemas/Component'
          maxItems: 2000
          default: []
        collectors:
          type: object
          propertyNames:
            examples:
            - kaiten
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          additionalProperties:
            $ref: '#/components/schemas/Outcome'
          maxProperties: 100
          default: {}
      required:
      - schema
      - machine
      - collected_at
      additionalProperties: false
      examples:
      - schema: 1
        machine: atelier
        collected_at: '2026-06-10T09:00:00Z'
        facts:
          os.name: Linux Mint 22.1
          cpu.physical_cores: 8
    Component:
      title: Component
      description: A part of a machine. It becomes the entity `machines/{machine}.{key}`.
      type: object
      properties:
        entity_type:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        key:
          examples:
          - atelier
          type: string
          maxLength: 99
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        name:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        facts:
          description: A value that is not known is absent.
          type: object
          propertyNames:
            examples:
            - kaiten
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          additionalProperties:
            anyOf:
            - type: string
              maxLength: 1000
            - type: boolean
            - type: integer
              minimum: -1000000000000000000
              maximum: 1000000000000000000
            - type: number
              minimum: -1.0e+18
              maximum: 1.0e+18
            - type: array
              items:
                type: string
                maxLength: 1000
              maxItems: 256
          maxProperties: 500
        found_by:
          anyOf:
          - examples:
            - kaiten
            description: Only this collector can report the component gone.
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          - type: 'null'
          default: null
        tentative:
          description: Facts from a second-best source. They replace no known value.
          type: array
          items:
            examples:
            - kaiten
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxItems: 500
          default: []
      required:
      - entity_type
      - key
      - name
      - facts
      additionalProperties: false
    Receipt:
      title: Receipt
      description: The snapshot that the registry last stored for a machine.
      type: object
      properties:
        machine:
          examples:
          - atelier
          type: string
          maxLength: 99
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        collected_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        hash:
          description: SHA-256 of the snapshot as it was posted.
          type: string
      required:
      - machine
      - collected_at
      - hash
    ChangePage:
      title: ChangePage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Change'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    ReadingPage:
      title: ReadingPage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Reading'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    Reading:
      title: Reading
      description: One measurement, or the last of a day that is kept only as a summary.
      type: object
      properties:
        at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        value:
          examples:
          - 41
          anyOf:
          - type: integer
          - type: number
        low:
          description: In a summary, the lowest of that day (UTC). Otherwise the value.
          anyOf:
          - type: integer
          - type: number
        high:
          description: Likewise the highest.
          anyOf:
          - type: integer
          - type: number
      required:
      - at
      - value
      - low
      - high
    Tally:
      title: Tally
      description: What became of the items.
      type: object
      properties:
        counts:
          description: By kind.
          examples:
          - chats:
              stored: 2
          type: object
          additionalProperties:
            type: object
            propertyNames:
              enum:
              - already_there
              - forgotten
              - stored
              - updated
            additionalProperties:
              type: integer
          default: {}
        secrets:
          description: The stored chats and notes that only the owner can read.
          type: integer
          default: 0
        skipped:
          type: array
          items:
            $ref: '#/components/schemas/Skipped'
          default: []
      required: []
    Skipped:
      title: Skipped
      description: An item that could not be stored.
      type: object
      properties:
        index:
          type: integer
        reason:
          type: string
      required:
      - index
      - reason
    Batch:
      title: Batch
      description: Part of an import. Sending it again adds nothing.
      type: object
      properties:
        items:
          examples:
          - - type: fact_row
              entity: profile/me
              key: city
              value: Osaka
          type: array
          items:
            anyOf:
            - $ref: '#/components/schemas/NewChat'
            - $ref: '#/components/schemas/NewNote'
            - $ref: '#/components/schemas/FactRow'
            - $ref: '#/components/schemas/StoredNamespace'
            - $ref: '#/components/schemas/StoredEntity'
            - $ref: '#/components/schemas/StoredFact'
            - $ref: '#/components/schemas/StoredRelation'
            - $ref: '#/components/schemas/StoredMachine'
            - $ref: '#/components/schemas/StoredReadings'
            - $ref: '#/components/schemas/StoredDocument'
            - $ref: '#/components/schemas/StoredMemory'
            - $ref: '#/components/schemas/StoredProposal'
            - $ref: '#/components/schemas/Forgotten'
            discriminator:
              propertyName: type
              mapping:
                chat: '#/components/schemas/NewChat'
                note: '#/components/schemas/NewNote'
                fact_row: '#/components/schemas/FactRow'
                namespace: '#/components/schemas/StoredNamespace'
                entity: '#/components/schemas/StoredEntity'
                fact: '#/components/schemas/StoredFact'
                relation: '#/components/schemas/StoredRelation'
                machine: '#/components/schemas/StoredMachine'
                readings: '#/components/schemas/StoredReadings'
                document: '#/components/schemas/StoredDocument'
                memory: '#/components/schemas/StoredMemory'
                proposal: '#/components/schemas/StoredProposal'
                forgotten: '#/components/schemas/Forgotten'
          maxItems: 1000
        dry_run:
          description: Count, and store nothing.
          type: boolean
          default: false
        revive:
          description: Also store what was deleted here before.
          type: boolean
          default: false
      required:
      - items
      additionalProperties: false
      examples:
      - items:
        - type: fact_row
          entity: profile/me
          key: city
          value: Osaka
    NewChat:
      title: NewChat
      description: The visible branch of a chat. It becomes a document, and the owner's lasting turns become memories.
      type: object
      properties:
        type:
          enum:
          - chat
        external_id:
          description: The same in every export, such as `chatgpt:` and its id there.
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        title:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        updated_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        turns:
          type: array
          items:
            $ref: '#/components/schemas/Turn'
          minItems: 1
        namespace:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          default: default
      required:
      - type
      - external_id
      - title
      - created_at
      - updated_at
      - turns
      additionalProperties: false
    Turn:
      title: Turn
      description: One message of a chat.
      type: object
      properties:
        id:
          description: The same in every export.
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        model:
          description: The AI that wrote it, or null for the owner.
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
        at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        text:
          type: string
          maxLength: 2000000
          minLength: 1
          pattern: ^[^\x00]*$
      required:
      - id
      - model
      - at
      - text
      additionalProperties: false
    NewNote:
      title: NewNote
      description: A text file. It becomes a private document.
      type: object
      properties:
        type:
          enum:
          - note
        external_id:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        title:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        text:
          type: string
          maxLength: 2000000
          minLength: 1
          pattern: ^[^\x00]*$
        namespace:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          default: default
      required:
      - type
      - external_id
      - title
      - text
      additionalProperties: false
    FactRow:
      title: FactRow
      description: A fact from a table. Its entity and namespace are made if they are missing.
      type: object
      properties:
        type:
          enum:
          - fact_row
        entity:
          description: '`namespace/key`'
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        key:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        value: {}
        unit:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
          default: null
        labels:
          anyOf:
          - type: array
            items:
              type: string
              maxLength: 200
              minLength: 1
              pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
            maxItems: 50
          - type: 'null'
          default: null
        visibility:
          anyOf:
          - enum:
            - private
            - public
          - type: 'null'
          default: null
        valid_from:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
          default: null
        entity_type:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          default: thing
      required:
      - type
      - entity
      - key
      - value
      additionalProperties: false
    StoredNamespace:
      title: StoredNamespace
      description: A namespace, as exported.
      type: object
      properties:
        type:
          enum:
          - namespace
        name:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
      required:
      - type
      - name
      additionalProperties: false
      examples:
      - type: namespace
        name: kaiten
    StoredEntity:
      title: StoredEntity
      description: An entity, as exported. `machine` is the one that a component belongs to.
      type: object
      properties:
        type:
          enum:
          - entity
        namespace:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        key:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        entity_type:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        name:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        aliases:
          type: array
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          maxItems: 50
        visibility:
          enum:
          - private
          - public
        written_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        found_by:
          anyOf:
          - examples:
            - kaiten
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          - type: 'null'
        retired_at:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        machine:
          anyOf:
          - examples:
            - kaiten
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          - type: 'null'
      required:
      - type
      - namespace
      - key
      - entity_type
      - name
      - aliases
      - visibility
      - written_at
      - found_by
      - retired_at
      - machine
      additionalProperties: false
    StoredFact:
      title: StoredFact
      description: One value in a fact's history, as exported.
      type: object
      properties:
        type:
          enum:
          - fact
        labels:
          type: array
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          maxItems: 50
        source:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        recorded_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        valid_to:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        asserted:
          description: The first is `valid_from`.
          type: array
          items:
            examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          maxItems: 100
          minItems: 1
        entity:
          description: '`namespace/key`'
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        key:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        value: {}
        unit:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
        visibility:
          enum:
          - private
          - public
      required:
      - type
      - labels
      - source
      - recorded_at
      - valid_to
      - asserted
      - entity
      - key
      - value
      - unit
      - visibility
      additionalProperties: false
    StoredRelation:
      title: StoredRelation
      description: One span of a relation's history, as exported.
      type: object
      properties:
        type:
          enum:
          - relation
        labels:
          type: array
          items:
            type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          maxItems: 50
        source:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        recorded_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        valid_to:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        asserted:
          description: The first is `valid_from`.
          type: array
          items:
            examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          maxItems: 100
          minItems: 1
        subject:
          description: '`namespace/key`'
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        predicate:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        object:
          description: '`namespace/key`'
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
      required:
      - type
      - labels
      - source
      - recorded_at
      - valid_to
      - asserted
      - subject
      - predicate
      - object
      additionalProperties: false
    StoredMachine:
      title: StoredMachine
      description: A machine's newest snapshot, as exported.
      type: object
      properties:
        type:
          enum:
          - machine
        entity:
          description: '`namespace/key`'
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        first_collected_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        collected_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        snapshot:
          $ref: '#/components/schemas/Snapshot'
        receipt:
          $ref: '#/components/schemas/Receipt'
      required:
      - type
      - entity
      - first_collected_at
      - collected_at
      - snapshot
      - receipt
      additionalProperties: false
    StoredReadings:
      title: StoredReadings
      description: One day (UTC) of one time series, as exported.
      type: object
      properties:
        type:
          enum:
          - readings
        entity:
          description: '`namespace/key`'
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        key:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        is_summary:
          type: boolean
        extremes:
          type: array
          minItems: 2
          maxItems: 2
          prefixItems:
          - anyOf:
            - type: integer
              minimum: -1000000000000000000
              maximum: 1000000000000000000
            - type: number
              minimum: -1.0e+18
              maximum: 1.0e+18
          - anyOf:
            - type: integer
              minimum: -1000000000000000000
              maximum: 1000000000000000000
            - type: number
              minimum: -1.0e+18
              maximum: 1.0e+18
          items: false
        points:
          type: array
          items:
            type: array
            minItems: 2
            maxItems: 2
            prefixItems:
            - examples:
              - '2026-06-10T09:00:00Z'
              type: string
              format: date-time
            - anyOf:
              - type: integer
                minimum: -1000000000000000000
                maximum: 1000000000000000000
              - type: number
                minimum: -1.0e+18
                maximum: 1.0e+18
            items: false
          maxItems: 1440
          minItems: 1
      required:
      - type
      - entity
      - key
      - is_summary
      - extremes
      - points
      additionalProperties: false
    StoredDocument:
      title: StoredDocument
      description: A document, as exported.
      type: object
      properties:
        type:
          enum:
          - document
        id:
          type: string
          pattern: ^doc_[0-9a-f]{22}$(?!\n)
        namespace:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        title:
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        visibility:
          enum:
          - private
          - public
        is_secret:
          type: boolean
        external_id:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        updated_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        awaits_llm:
          description: Whether an LLM has yet to sort a chat's turns.
          type: boolean
        content:
          description: Its text, or a chat's turns.
          anyOf:
          - type: string
            maxLength: 2000000
            minLength: 1
            pattern: ^[^\x00]*$
          - type: array
            items:
              $ref: '#/components/schemas/Turn'
            minItems: 1
      required:
      - type
      - id
      - namespace
      - title
      - visibility
      - is_secret
      - external_id
      - created_at
      - updated_at
      - awaits_llm
      - content
      additionalProperties: false
    StoredMemory:
      title: StoredMemory
      description: A memory, as exported.
      type: object
      properties:
        type:
          enum:
          - memory
        id:
          type: string
          pattern: ^mem_[0-9a-f]{22}$(?!\n)
        namespace:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        status:
          enum:
          - analysis_failed
          - analyzed
          - raw_only
        sensitivity:
          enum:
          - normal
          - secret
          - sensitive
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        occurred_at:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        thread_id:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
        conversation_id:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
        speaker:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
        external_id:
          anyOf:
          - type: string
            maxLength: 200
            minLength: 1
            pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
          - type: 'null'
        category:
          anyOf:
          - enum:
            - decision
            - life_experience
            - profile
            - project
            - work_history
          - type: 'null'
        chat_id:
          anyOf:
          - type: string
            pattern: ^doc_[0-9a-f]{22}$(?!\n)
          - type: 'null'
        analysis:
          $ref: '#/components/schemas/Analysis'
        corrections:
          $ref: '#/components/schemas/Correction'
        text:
          type: string
          maxLength: 200000
          minLength: 1
          pattern: ^[^\x00]*$
      required:
      - type
      - id
      - namespace
      - status
      - sensitivity
      - created_at
      - occurred_at
      - thread_id
      - conversation_id
      - speaker
      - external_id
      - category
      - chat_id
      - analysis
      - corrections
      - text
      additionalProperties: false
    Analysis:
      title: Analysis
      description: The metadata that an analyser made.
      type: object
      properties:
        title:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        summary:
          anyOf:
          - type: string
          - type: 'null'
          default: null
        tags:
          type: array
          items:
            type: string
          default: []
        language:
          examples:
          - ja
          anyOf:
          - type: string
          - type: 'null'
          default: null
        timeline:
          type: array
          items:
            $ref: '#/components/schemas/Event'
          default: []
        people:
          type: array
          items:
            type: string
          default: []
        places:
          type: array
          items:
            type: string
          default: []
        claims:
          type: array
          items:
            $ref: '#/components/schemas/Statement'
          default: []
        relations:
          type: array
          items:
            $ref: '#/components/schemas/Statement'
          default: []
        analyzer:
          description: What made the metadata.
          examples:
          - builtin
          anyOf:
          - type: string
          - type: 'null'
          default: null
        failure:
          description: Why the analysis failed.
          anyOf:
          - type: string
          - type: 'null'
          default: null
      required: []
    StoredProposal:
      title: StoredProposal
      description: A proposal, as exported.
      type: object
      properties:
        type:
          enum:
          - proposal
        id:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        memory_id:
          type: string
          pattern: ^mem_[0-9a-f]{22}$(?!\n)
        entity:
          description: '`namespace/key`'
          type: string
          maxLength: 401
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}/[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]{0,199}$(?!\n)
        fact:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
        value: {}
        valid_from:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        status:
          enum:
          - accepted
          - pending
          - rejected
      required:
      - type
      - id
      - memory_id
      - entity
      - fact
      - value
      - valid_from
      - status
      additionalProperties: false
    Forgotten:
      title: Forgotten
      description: A hash of the id of something that was deleted, which no import brings back.
      type: object
      properties:
        type:
          enum:
          - forgotten
        mark:
          examples:
          - kaiten
          type: string
          maxLength: 200
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
      required:
      - type
      - mark
      additionalProperties: false
      examples:
      - type: forgotten
        mark: kaiten
    IssuedToken:
      title: IssuedToken
      description: A new token.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        role:
          enum:
          - assistant
          - collector
          - owner
          - public
          - scoped
        namespaces:
          type: array
          items:
            type: string
        machine:
          anyOf:
          - type: string
          - type: 'null'
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        revoked_at:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
        token:
          description: Shown this once.
          type: string
      required:
      - id
      - name
      - role
      - namespaces
      - machine
      - created_at
      - revoked_at
      - token
    NewAssistantToken:
      title: NewAssistantToken
      description: Reads everything but tokens and secrets, and saves memories.
      type: object
      properties:
        role:
          enum:
          - assistant
        name:
          description: Who holds it.
          examples:
          - open-webui
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
      required:
      - role
      - name
      additionalProperties: false
      examples:
      - role: assistant
        name: open-webui
    NewOwnerToken:
      title: NewOwnerToken
      description: May do everything.
      type: object
      properties:
        role:
          enum:
          - owner
        name:
          description: Who holds it.
          examples:
          - open-webui
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
      required:
      - role
      - name
      additionalProperties: false
      examples:
      - role: owner
        name: open-webui
    NewPublicToken:
      title: NewPublicToken
      description: Reads what is marked public.
      type: object
      properties:
        role:
          enum:
          - public
        name:
          description: Who holds it.
          examples:
          - open-webui
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
      required:
      - role
      - name
      additionalProperties: false
      examples:
      - role: public
        name: open-webui
    NewScopedToken:
      title: NewScopedToken
      description: Reads the entities, facts, relations and documents of its namespaces.
      type: object
      properties:
        role:
          enum:
          - scoped
        name:
          description: Who holds it.
          examples:
          - open-webui
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        namespaces:
          type: array
          items:
            examples:
            - kaiten
            type: string
            maxLength: 200
            pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
          maxItems: 100
          minItems: 1
      required:
      - role
      - name
      - namespaces
      additionalProperties: false
    NewCollectorToken:
      title: NewCollectorToken
      description: Posts the snapshots of one machine.
      type: object
      properties:
        role:
          enum:
          - collector
        name:
          description: Who holds it.
          examples:
          - open-webui
          type: string
          maxLength: 200
          minLength: 1
          pattern: ^[^\x00-\x1f\x7f]*$(?!\n)
        machine:
          examples:
          - atelier
          type: string
          maxLength: 99
          pattern: ^[^\x00-\x20\x7f/.][^\x00-\x20\x7f/]*$(?!\n)
      required:
      - role
      - name
      - machine
      additionalProperties: false
      examples:
      - role: collector
        name: open-webui
        machine: atelier
    TokenPage:
      title: TokenPage
      description: One page of a list.
      type: object
      properties:
        items:
          type: array
          items:
            $ref: '#/components/schemas/Token'
        next:
          description: The `cursor` of the next page, or null on the last.
          anyOf:
          - type: string
          - type: 'null'
      required:
      - items
      - next
    Token:
      title: Token
      description: What is known of a token. The token itself is not stored.
      type: object
      properties:
        id:
          type: string
        name:
          type: string
        role:
          enum:
          - assistant
          - collector
          - owner
          - public
          - scoped
        namespaces:
          type: array
          items:
            type: string
        machine:
          anyOf:
          - type: string
          - type: 'null'
        created_at:
          examples:
          - '2026-06-10T09:00:00Z'
          type: string
          format: date-time
        revoked_at:
          anyOf:
          - examples:
            - '2026-06-10T09:00:00Z'
            type: string
            format: date-time
          - type: 'null'
      required:
      - id
      - name
      - role
      - namespaces
      - machine
      - created_at
      - revoked_at
    SignInLink:
      title: SignInLink
      description: A link that signs one browser in to the console, within two minutes.
      type: object
      properties:
        path:
          examples:
          - /console/sign-in?code=…
          type: string
      required:
      - path
    Problem:
      title: Problem
      description: Why a request failed.
      type: object
      properties:
        title:
          examples:
          - Not Found
          type: string
        status:
          examples:
          - 404
          type: integer
        detail:
          examples:
          - There is no entity projects/kaiten.
          type: string
      required:
      - title
      - status
      - detail
