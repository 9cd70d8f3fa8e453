openapi: 3.1.0
info:
  title: hushpage
  version: "1"
  description: >-
    The routes of `hushpage serve`. An option has the name of the command line's flag, with "_" for
    "-", and may be a field of the form or of the query. Later releases may add routes, options, and
    members to any answer.
servers:
  - url: http://127.0.0.1:5001
security: [{}, { bearer: [] }, { basic: [] }, { apiKey: [] }]

paths:
  /api/convert:
    post:
      operationId: convert
      summary: Turn a file's pages into Markdown, HTML, JSON, DocTags or text
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              allOf: [{ $ref: "#/components/schemas/Upload" }, { $ref: "#/components/schemas/ConvertOptions" }]
      responses:
        "200":
          description: Each format that was asked for, as a string under its name.
          content:
            application/json:
              schema:
                type: object
                required: [file, pages]
                properties:
                  file: { type: string }
                  pages: { type: array, items: { $ref: "#/components/schemas/Page" } }
                  dropped_attachments: { type: array, items: { type: string }, description: "The names of the attachments and parts that could not be read." }
                  pdf: { type: string, description: "If it was asked for, in Base64." }
                additionalProperties: { type: string }
            application/x-ndjson: { schema: { $ref: "#/components/schemas/Line" } }
        default: { $ref: "#/components/responses/Error" }

  /api/ocr:
    post:
      operationId: ocr
      summary: Turn a line, a crop or a photo into plain text
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              allOf: [{ $ref: "#/components/schemas/Upload" }, { $ref: "#/components/schemas/OcrOptions" }]
      responses:
        "200":
          description: Each page also has the members of `hushpage ocr --json`.
          content:
            application/json:
              schema:
                type: object
                required: [file, text, pages]
                properties:
                  file: { type: string }
                  text: { type: string }
                  pages: { type: array, items: { $ref: "#/components/schemas/Page" } }
            application/x-ndjson: { schema: { $ref: "#/components/schemas/Line" } }
        default: { $ref: "#/components/responses/Error" }

  /api/extract:
    post:
      operationId: extract
      summary: Find entities for any labels in the body, which is UTF-8 text
      parameters:
        - { name: options, in: query, style: form, explode: true, schema: { $ref: "#/components/schemas/ExtractOptions" } }
      requestBody:
        required: true
        content:
          text/plain: { schema: { type: string } }
      responses:
        "200":
          description: What `hushpage extract` prints.
          content:
            application/json: { schema: { type: object } }
        default: { $ref: "#/components/responses/Error" }

  /api/scan:
    post:
      operationId: scan
      summary: Find the personal data in files
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              allOf: [{ $ref: "#/components/schemas/Upload" }, { $ref: "#/components/schemas/ScanOptions" }]
      responses:
        "200":
          description: If there are several files, one that fails has an `error`.
          content:
            application/json:
              schema:
                type: object
                required: [files]
                properties:
                  files:
                    type: array
                    items:
                      allOf: [{ $ref: "#/components/schemas/Outcome" }]
                      properties:
                        findings: { type: object, description: The findings file. }
                        records: { type: array, items: { type: object }, description: The lines that `hushpage scan` prints for a text file. }
            application/x-ndjson: { schema: { $ref: "#/components/schemas/Line" } }
        default: { $ref: "#/components/responses/Error" }

  /api/redact:
    post:
      operationId: redact
      summary: Remove the personal data from files, or mask a text
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              allOf: [{ $ref: "#/components/schemas/Upload" }, { $ref: "#/components/schemas/RedactOptions" }]
              properties:
                findings:
                  description: A reviewed findings file for each file, in the same order.
                  $ref: "#/components/schemas/Files"
          application/json:
            schema:
              allOf: [{ $ref: "#/components/schemas/MaskOptions" }]
              required: [text]
              properties:
                text: { type: [string, array], items: { type: string } }
                reversible: { type: boolean, description: The answer has a mapping. }
                mapping: { type: object, description: "That of the last answer, to go on with its numbers. It implies `reversible`." }
      responses:
        "200":
          description: If there are several files, one that fails has an `error`.
          headers:
            X-Hushpage-Verdict: { description: "With a text, or a result that comes alone.", schema: { type: string } }
          content:
            application/json:
              schema:
                type: object
                oneOf: [{ required: [files] }, { required: [text] }]
                properties:
                  text: { type: [string, array], items: { type: string } }
                  mapping: { type: object, description: It holds the originals. }
                  flags: { type: array, items: { type: object }, description: Only if a person should look at the text. }
                  files:
                    type: array
                    items:
                      allOf: [{ $ref: "#/components/schemas/Outcome" }]
                      required: [verdict, results]
                      properties:
                        verdict: { enum: [clean, review, failed] }
                        results:
                          type: array
                          items:
                            type: object
                            required: [name, base64]
                            properties:
                              name: { type: string, description: It has lost the values found in it. }
                              base64: { type: string, contentEncoding: base64 }
            application/octet-stream: { schema: { description: The one result itself. } }
            application/x-ndjson: { schema: { $ref: "#/components/schemas/Line" } }
        default: { $ref: "#/components/responses/Error" }

  /api/release:
    post:
      operationId: release
      summary: Redact files into one ZIP, with `log.csv` and, if `bates` is given, `bundle.pdf`
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              allOf: [{ $ref: "#/components/schemas/Upload" }, { $ref: "#/components/schemas/RedactOptions" }]
              properties:
                findings:
                  description: A reviewed findings file for each file, in the same order.
                  $ref: "#/components/schemas/Files"
      responses:
        "200":
          description: If there are several files, one that fails has an `error`, and is not in the ZIP.
          content:
            application/json:
              schema:
                type: object
                required: [files, zip]
                properties:
                  files: { type: array, items: { $ref: "#/components/schemas/Outcome" } }
                  zip: { type: string, contentEncoding: base64 }
            application/x-ndjson: { schema: { $ref: "#/components/schemas/Line" } }
        default: { $ref: "#/components/responses/Error" }

  /api/restore:
    post:
      operationId: restore
      summary: Put the originals back into an answer to a masked text
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text, mapping]
              properties:
                text: { type: [string, array], items: { type: string } }
                mapping: { type: object }
                strict: { type: boolean, description: A placeholder that the mapping lacks gives 422. }
      responses:
        "200":
          description: The restored text.
          content:
            application/json:
              schema:
                type: object
                required: [text]
                properties:
                  text: { type: [string, array], items: { type: string } }
                  unknown: { type: array, items: { type: string }, description: Only if the mapping lacks a placeholder. }
        default: { $ref: "#/components/responses/Error" }

  /api/page:
    post:
      operationId: drawPage
      summary: Draw one page, upright as the boxes of findings have it
      requestBody:
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              required: [files]
              properties:
                files: { $ref: "#/components/schemas/Files" }
                page: { type: integer, minimum: 1, default: 1 }
                password: { type: string }
      responses:
        "200": { description: The page., content: { image/jpeg: {} } }
        default: { $ref: "#/components/responses/Error" }

  /v1/convert/file:
    post:
      operationId: doclingConvert
      summary: "docling-serve: convert files"
      parameters: [{ $ref: "#/components/parameters/Schema" }]
      requestBody: { $ref: "#/components/requestBodies/Docling" }
      responses:
        "200": { $ref: "#/components/responses/Docling" }
        default: { $ref: "#/components/responses/Error" }

  /v1/convert/file/async:
    post:
      operationId: doclingSubmit
      summary: "docling-serve: start a task that converts files"
      parameters: [{ $ref: "#/components/parameters/Schema" }]
      requestBody: { $ref: "#/components/requestBodies/Docling" }
      responses:
        "200": { $ref: "#/components/responses/Task" }
        default: { $ref: "#/components/responses/Error" }

  /v1/convert/source:
    post:
      operationId: doclingConvertSource
      summary: "docling-serve: convert inline sources"
      parameters: [{ $ref: "#/components/parameters/Schema" }]
      requestBody: { $ref: "#/components/requestBodies/Sources" }
      responses:
        "200": { $ref: "#/components/responses/Docling" }
        default: { $ref: "#/components/responses/Error" }

  /v1/convert/source/async:
    post:
      operationId: doclingConvertSourceAsync
      summary: "docling-serve: start a task that converts inline sources"
      parameters: [{ $ref: "#/components/parameters/Schema" }]
      requestBody: { $ref: "#/components/requestBodies/Sources" }
      responses:
        "200": { $ref: "#/components/responses/Task" }
        default: { $ref: "#/components/responses/Error" }

  /v1/chunk/hybrid/file:
    post:
      operationId: doclingChunkFile
      summary: "docling-serve: chunk files"
      parameters: [{ $ref: "#/components/parameters/Schema" }]
      requestBody: { $ref: "#/components/requestBodies/Docling" }
      responses:
        "200": { $ref: "#/components/responses/Chunks" }
        default: { $ref: "#/components/responses/Error" }

  /v1/chunk/hybrid/file/async:
    post:
      operationId: doclingChunkFileAsync
      summary: "docling-serve: start a task that chunks files"
      parameters: [{ $ref: "#/components/parameters/Schema" }]
      requestBody: { $ref: "#/components/requestBodies/Docling" }
      responses:
        "200": { $ref: "#/components/responses/Task" }
        default: { $ref: "#/components/responses/Error" }

  /v1/chunk/hybrid/source:
    post:
      operationId: doclingChunkSource
      summary: "docling-serve: chunk inline sources"
      parameters: [{ $ref: "#/components/parameters/Schema" }]
      requestBody: { $ref: "#/components/requestBodies/Sources" }
      responses:
        "200": { $ref: "#/components/responses/Chunks" }
        default: { $ref: "#/components/responses/Error" }

  /v1/chunk/hybrid/source/async:
    post:
      operationId: doclingChunkSourceAsync
      summary: "docling-serve: start a task that chunks inline sources"
      parameters: [{ $ref: "#/components/parameters/Schema" }]
      requestBody: { $ref: "#/components/requestBodies/Sources" }
      responses:
        "200": { $ref: "#/components/responses/Task" }
        default: { $ref: "#/components/responses/Error" }

  /v1/status/poll/{id}:
    get:
      operationId: doclingPoll
      summary: "docling-serve: a task's status"
      parameters:
        - $ref: "#/components/parameters/Task"
        - { name: wait, in: query, schema: { type: number }, description: "Seconds to wait for its end, up to 60." }
      responses:
        "200": { $ref: "#/components/responses/Task" }
        default: { $ref: "#/components/responses/Error" }

  /v1/result/{id}:
    get:
      operationId: doclingResult
      summary: "docling-serve: a task's result, until it expires. That of chunking is as from /v1/chunk/hybrid/file."
      parameters: [{ $ref: "#/components/parameters/Task" }]
      responses:
        "200": { $ref: "#/components/responses/Docling" }
        default: { $ref: "#/components/responses/Error" }

  /health:
    get: { operationId: health, security: [], responses: { "200": { $ref: "#/components/responses/Up" } } }
  /ready:
    get: { operationId: ready, security: [], responses: { "200": { $ref: "#/components/responses/Up" } } }
  /readyz:
    get: { operationId: readyz, security: [], responses: { "200": { $ref: "#/components/responses/Up" } } }
  /livez:
    get: { operationId: livez, security: [], responses: { "200": { $ref: "#/components/responses/Up" } } }

  /version:
    get:
      operationId: version
      responses:
        "200":
          description: The version of hushpage.
          content:
            application/json: { schema: { type: object, required: [hushpage] } }
        default: { $ref: "#/components/responses/Error" }

  /analyze:
    post:
      operationId: presidioAnalyze
      summary: "Presidio: find personal data in text"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: { type: [string, array], items: { type: string } }
                language: { type: string, description: Only chooses among the ad hoc recognizers. }
                policy: { enum: [default, hipaa, us-court] }
                entities: { type: array, items: { type: string } }
                score_threshold: { type: number, minimum: 0, maximum: 1 }
                allow_list: { type: array, items: { type: string } }
                allow_list_match: { enum: [exact, regex] }
                regex_flags: { type: integer, description: "Python's, for the allow list." }
                context: { type: array, items: { type: string } }
                ad_hoc_recognizers: { type: array, items: { $ref: "#/components/schemas/Recognizer" } }
      responses:
        "200":
          description: The findings; for a list of texts, a list of those.
          headers:
            X-Hushpage-Unsupported: { description: The entities that were not looked for., schema: { type: string } }
          content:
            application/json:
              schema:
                type: array
                items:
                  oneOf:
                    - $ref: "#/components/schemas/Span"
                    - { type: array, items: { $ref: "#/components/schemas/Span" } }
        default: { $ref: "#/components/responses/PresidioError" }

  /anonymize:
    post:
      operationId: presidioAnonymize
      summary: "Presidio: replace given spans of a text"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text, analyzer_results]
              properties:
                text: { type: string }
                analyzer_results: { type: array, items: { $ref: "#/components/schemas/Span" } }
                anonymizers:
                  type: object
                  description: By entity, or under DEFAULT, with Presidio's parameters.
                  additionalProperties:
                    type: object
                    required: [type]
                    properties:
                      type: { enum: [replace, redact, mask, hash, encrypt, keep] }
      responses:
        "200":
          description: The new text, and the replacements in it from the last to the first.
          content:
            application/json:
              schema:
                type: object
                required: [text, items]
                properties:
                  text: { type: string }
                  items:
                    type: array
                    items: { allOf: [{ $ref: "#/components/schemas/Span" }], required: [text, operator] }
        default: { $ref: "#/components/responses/PresidioError" }

  /deanonymize:
    post:
      operationId: presidioDeanonymize
      summary: "Presidio: decrypt given spans of a text"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text, anonymizer_results, deanonymizers]
              properties:
                text: { type: string }
                anonymizer_results: { type: array, items: { type: object, required: [entity_type, start, end] } }
                deanonymizers:
                  type: object
                  description: By entity, or under DEFAULT.
                  additionalProperties:
                    type: object
                    required: [type]
                    properties:
                      type: { enum: [decrypt, deanonymize_keep] }
                      key: { type: string }
      responses:
        "200":
          description: As from /anonymize.
          content:
            application/json: { schema: { type: object, required: [text, items] } }
        default: { $ref: "#/components/responses/PresidioError" }

  /supportedentities:
    get:
      operationId: presidioEntities
      summary: "Presidio: the names that /analyze knows"
      responses:
        "200": { $ref: "#/components/responses/Names" }
        default: { $ref: "#/components/responses/PresidioError" }

  /recognizers:
    get:
      operationId: presidioRecognizers
      summary: "Presidio: the one recognizer"
      responses:
        "200": { $ref: "#/components/responses/Names" }
        default: { $ref: "#/components/responses/PresidioError" }

  /anonymizers:
    get:
      operationId: presidioAnonymizers
      summary: "Presidio: the operators of /anonymize"
      responses:
        "200": { $ref: "#/components/responses/Names" }
        default: { $ref: "#/components/responses/PresidioError" }

  /deanonymizers:
    get:
      operationId: presidioDeanonymizers
      summary: "Presidio: those of /deanonymize"
      responses:
        "200": { $ref: "#/components/responses/Names" }
        default: { $ref: "#/components/responses/PresidioError" }

  /v1/chat/completions:
    post:
      operationId: openaiComplete
      summary: "OpenAI: the reader's own output for one inline image"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [messages]
              properties:
                messages: { type: array, items: { type: object }, description: "With one `image_url`, which is a data: URL, and the instruction as text." }
                model: { type: string, description: Only repeated in the answer. }
                stream: { type: boolean }
                max_tokens: { type: integer, minimum: 1 }
                max_completion_tokens: { type: integer, minimum: 1 }
      responses:
        "200":
          description: A chat completion, or its chunks.
          content:
            application/json: { schema: { type: object, required: [id, object, created, model, choices] } }
            text/event-stream: {}
        default: { $ref: "#/components/responses/OpenaiError" }

  /v1/models:
    get:
      operationId: openaiModels
      summary: "OpenAI: the reader"
      responses:
        "200":
          description: A list of one model.
          content:
            application/json: { schema: { type: object, required: [object, data] } }
        default: { $ref: "#/components/responses/OpenaiError" }

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer }
    basic: { type: http, scheme: basic, description: "The token is the password, with any name." }
    apiKey: { type: apiKey, in: header, name: X-Api-Key }

  parameters:
    Task: { name: id, in: path, required: true, schema: { type: string } }
    Schema: { name: Accept-Docling-Document-Version, in: header, schema: { type: string }, description: "The newest that the client reads, such as 1.10.0." }

  requestBodies:
    Docling:
      required: true
      content:
        multipart/form-data:
          schema:
            allOf: [{ $ref: "#/components/schemas/Upload" }, { $ref: "#/components/schemas/DoclingOptions" }]
            description: For chunks, the options of converting may start with "convert_".
            properties:
              target_type: { enum: [inbody, zip] }
              chunking_max_tokens: { type: integer, default: 256 }
              chunking_include_raw_text: { type: boolean }
              include_converted_doc: { type: boolean }
    Sources:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [sources]
            properties:
              sources:
                type: array
                items:
                  type: object
                  required: [base64_string, filename]
                  properties:
                    kind: { const: file }
                    base64_string: { type: string }
                    filename: { type: string }
              options: { $ref: "#/components/schemas/DoclingOptions" }
              target: { type: object, properties: { kind: { enum: [inbody, zip] } } }
              convert_options: { $ref: "#/components/schemas/DoclingOptions" }
              chunking_options: { type: object, properties: { max_tokens: { type: integer }, include_raw_text: { type: boolean } } }
              include_converted_doc: { type: boolean }

  responses:
    Up:
      description: The server is up.
      content:
        application/json: { schema: { type: object, required: [status], properties: { status: { const: ok } } } }
    Names:
      description: The names.
      content:
        application/json: { schema: { type: array, items: { type: string } } }
    Chunks:
      description: The chunks of all files, and what became of each file.
      content:
        application/json:
          schema:
            type: object
            required: [chunks, documents, processing_time]
            properties:
              chunks: { type: array, items: { type: object, required: [filename, chunk_index, text, headings, doc_items, page_numbers] } }
              documents: { type: array, items: { type: object, required: [content, status, errors] } }
    Docling:
      description: One document; or for several files or the target zip, an archive.
      content:
        application/json:
          schema:
            type: object
            required: [document, status, errors, processing_time]
            properties:
              document: { type: object, required: [filename, md_content, json_content] }
              status: { enum: [success, partial_success, failure] }
              errors: { type: array, items: { type: object, required: [error_message] } }
        application/zip: {}
    Task:
      description: The task. It succeeds even if its document fails.
      content:
        application/json:
          schema:
            type: object
            required: [task_id, task_type, task_status]
            properties:
              task_id: { type: string }
              task_status: { enum: [pending, started, success, failure] }
    Error:
      description: >-
        400 wrong option; 401 no token; 403 Host or Origin; 404; 408 stalled upload; 413 body too large; 422 unreadable
        file, or password; 429 queue full; 500 failed verification, or internal; 503 no model.
      content:
        application/json: { schema: { $ref: "#/components/schemas/Error" } }
    PresidioError:
      description: With the same statuses.
      content:
        application/json: { schema: { type: object, required: [error], properties: { error: { type: string } } } }
    OpenaiError:
      description: With the same statuses.
      content:
        application/json:
          schema: { type: object, required: [error], properties: { error: { type: object, required: [message, type] } } }

  schemas:
    Files: { type: array, items: { type: string, format: binary } }
    Upload:
      type: object
      required: [files]
      properties:
        files: { $ref: "#/components/schemas/Files" }
        folders: { type: array, items: { type: string }, description: 'For each file, the folder that its results are named with, or "." for none.' }
        known: { type: string, description: 'Sure values from earlier requests, to be found again: a JSON list, each with its "type" and "text".' }
    DoclingOptions:
      type: object
      properties:
        to_formats: { type: array, items: { enum: [md, json, html, text, doctags] } }
        page_range: { type: array, items: { type: integer }, minItems: 2, maxItems: 2 }
        image_export_mode: { enum: [placeholder, embedded, referenced] }
        md_page_break_placeholder: { type: string }
        force_ocr: { type: boolean }
        ocr_lang: { type: array, items: { type: string } }
        pdf_password: { type: string }
        document_timeout: { type: number, description: Seconds for each file. }
    # Generated by `make options`:
    ConvertOptions:
      type: object
      properties:
        to: {"type": "array", "items": {"enum": ["chunks", "doctags", "html", "json", "md", "pdf", "text"]}, "description": "The format. Default: md, or doctags if raw. pdf makes a scan or a photo searchable. Also named to_formats."}
        by_page: {"type": "boolean", "description": "Each of the answer's pages gets the formats too."}
        pictures: {"enum": ["embedded", "placeholder"], "default": "placeholder", "description": "The pictures in Markdown, HTML and JSON. Also named image_export_mode."}
        page_break: {"type": "string", "description": "Stands between pages in Markdown and text, such as \"<!-- page -->\"."}
        pdfa: {"type": "boolean", "description": "A PDF is written as PDF/A-2."}
        chunk_size: {"type": "integer", "minimum": 20, "maximum": 1000000, "default": 1500, "description": "The most characters in a chunk's text."}
        chunk_tokens: {"type": "integer", "minimum": 8, "maximum": 1000000, "description": "In its place, the most tokens of an embedding model, by a generous estimate."}
        pages: {"type": "array", "items": {"type": "string"}, "description": "The pages to read, such as 1-3,7,10-."}
        page_range: {"type": "array", "items": {"type": "string"}, "description": "The same as docling has it: such as 1-3, or two values, a first and a last page."}
        password: {"type": "string", "description": "The password of an encrypted PDF. Also named pdf_password."}
        reader: {"enum": ["model", "ocr", "tesseract", "text"], "description": "What reads pages. \"model\" is the server's, and the default for converting. Also named vlm_model."}
        lang: {"type": "string", "description": "Tesseract's languages, such as deu or fas+eng. Default: chosen among those installed. Also named ocr_lang."}
        prompt: {"type": "string", "default": "page", "description": "page, table, formula, code, chart, region:LEFT,TOP,RIGHT,BOTTOM (0 to 500), or a whole instruction."}
        raw: {"type": "boolean", "description": "The model's own output, with no repair or check."}
        max_tokens: {"type": "integer", "minimum": 1, "maximum": 1000000, "description": "The most tokens a page. Default: the reader's own limit. Also named vlm_max_new_tokens."}
        geometry: {"enum": ["auto", "buckets", "natural"], "default": "natural", "description": "How bina and surya are shown a page."}
    OcrOptions:
      type: object
      properties:
        password: {"type": "string", "description": "The password of an encrypted PDF. Also named pdf_password."}
        reader: {"enum": ["model", "ocr", "tesseract", "text"], "description": "What reads pages. \"model\" is the server's, and the default for converting. Also named vlm_model."}
        lang: {"type": "string", "description": "Tesseract's languages, such as deu or fas+eng. Default: chosen among those installed. Also named ocr_lang."}
        max_tokens: {"type": "integer", "minimum": 1, "maximum": 1000000, "description": "The most tokens a page. Default: the reader's own limit. Also named vlm_max_new_tokens."}
        geometry: {"enum": ["auto", "buckets", "natural"], "default": "auto", "description": "How bina and surya are shown an image."}
    ExtractOptions:
      type: object
      properties:
        labels: {"type": "array", "items": {"type": "string"}, "description": "A,B: The kinds of entity."}
        label: {"type": "array", "items": {"type": "string"}, "description": "NAME=TEXT: One such label, with its description."}
        schema: {"type": "string", "description": "Entities, classes, records and relations for GLiNER2, as JSON."}
        threshold: {"type": "number", "minimum": 0, "maximum": 1, "description": "The least score, from 0 to 1. Default: 0.5 for GLiNER2, and 0 for a token classifier. Also named score_threshold."}
        aggregation: {"enum": ["average", "first", "max", "simple"], "default": "max", "description": "How a token classifier's tokens become words. Also named aggregation_strategy."}
    ScanOptions:
      type: object
      properties:
        with_text: {"type": "boolean", "description": "A findings file also holds its input's text and nested pages, for a program that shows them."}
        keep_comments: {"type": "boolean", "description": "Search the comments of Office files and keep them, without their authors."}
        detector: {"enum": ["none"], "description": "The rules work alone, without the server's detectors."}
        policy: {"enum": ["default", "hipaa", "subject-access", "us-court"], "description": "In place of the server's policy."}
        keep_person: {"type": "array", "items": {"type": "string"}, "description": "A person who stays, in all forms of the name. A form that could be another's goes, and is flagged."}
        term: {"type": "array", "items": {"type": "string"}, "description": "A phrase that goes wherever it stands. Also named deny_list."}
        operator: {"type": "array", "items": {"type": "string"}, "description": "[TYPE=]NAME: placeholder, surrogate (a made-up value), mask, remove, hash or keep, for one type or for all that go. date=shift moves all dates alike. Also named operators."}
        labels: {"type": "array", "items": {"type": "string"}, "description": "A,B: Further things for GLiNER2 to find."}
        label: {"type": "array", "items": {"type": "string"}, "description": "NAME=TEXT: One such label, with its description."}
        threshold: {"type": "number", "minimum": 0, "maximum": 1, "description": "The least score of a detector's finding, from 0 to 1. Default: the policy's, or the detector's. Also named score_threshold."}
        format: {"enum": ["csv", "html", "json", "jsonl", "md", "text", "xml"], "description": "The inputs' format. Default: by the extension. Also named from."}
        encoding: {"type": "string", "description": "Such as windows-1252. Default: found from the content."}
        field: {"type": "array", "items": {"type": "string"}, "description": "Read only this column or member of each record."}
        password: {"type": "string", "description": "The password of an encrypted PDF. Also named pdf_password."}
        reader: {"enum": ["model", "ocr", "tesseract", "text"], "description": "What reads pages. \"model\" is the server's, and the default for converting. Also named vlm_model."}
        lang: {"type": "string", "description": "Tesseract's languages, such as deu or fas+eng. Default: chosen among those installed. Also named ocr_lang."}
        max_tokens: {"type": "integer", "minimum": 1, "maximum": 1000000, "description": "The most tokens a page. Default: the reader's own limit. Also named vlm_max_new_tokens."}
    RedactOptions:
      type: object
      properties:
        to: {"type": "array", "items": {"enum": ["chunks", "doctags", "html", "json", "md", "pdf", "text"]}, "default": ["pdf"], "description": "What a PDF or an image becomes. With pdf, an image stays an image. Any file can become chunks. Also named to_formats."}
        pictures: {"enum": ["embedded", "placeholder"], "default": "placeholder", "description": "The pictures in Markdown, HTML and JSON. Also named image_export_mode."}
        page_break: {"type": "string", "description": "Stands between pages in Markdown and text, such as \"<!-- page -->\"."}
        keep_comments: {"type": "boolean", "description": "Search the comments of Office files and keep them, without their authors."}
        keep_text: {"type": "boolean", "description": "A PDF's pages stay text and drawings where they can, and do not become pictures."}
        pdfa: {"type": "boolean", "description": "A PDF is written as PDF/A-2."}
        bar_label: {"type": "array", "items": {"type": "string"}, "description": "[TYPE=]TEXT: Write an exemption code on the bars. The text \"placeholder\" writes PERSON_1 and so on."}
        dpi: {"type": "integer", "minimum": 72, "maximum": 600, "default": 200, "description": "The resolution of a redacted PDF's pictures."}
        reason: {"type": "array", "items": {"type": "string"}, "description": "[TYPE=]TEXT: The ground for removing one type or all. It is written on or beside each bar, and in the log."}
        withhold: {"type": "array", "items": {"type": "string"}, "description": "Leave out a file, or pages such as 2,5-7. A slip takes their place."}
        cover: {"type": "array", "items": {"type": "string"}, "description": "Cover this rectangle on every page: in points from the top left, or in an image's pixels."}
        bates: {"type": "string", "description": "The bundle's first number, such as HR-000101. Default: 000001."}
        chunk_size: {"type": "integer", "minimum": 20, "maximum": 1000000, "default": 1500, "description": "The most characters in a chunk's text."}
        chunk_tokens: {"type": "integer", "minimum": 8, "maximum": 1000000, "description": "In its place, the most tokens of an embedding model, by a generous estimate."}
        detector: {"enum": ["none"], "description": "The rules work alone, without the server's detectors."}
        policy: {"enum": ["default", "hipaa", "subject-access", "us-court"], "description": "In place of the server's policy."}
        keep_person: {"type": "array", "items": {"type": "string"}, "description": "A person who stays, in all forms of the name. A form that could be another's goes, and is flagged."}
        term: {"type": "array", "items": {"type": "string"}, "description": "A phrase that goes wherever it stands. Also named deny_list."}
        operator: {"type": "array", "items": {"type": "string"}, "description": "[TYPE=]NAME: placeholder, surrogate (a made-up value), mask, remove, hash or keep, for one type or for all that go. date=shift moves all dates alike. Also named operators."}
        labels: {"type": "array", "items": {"type": "string"}, "description": "A,B: Further things for GLiNER2 to find."}
        label: {"type": "array", "items": {"type": "string"}, "description": "NAME=TEXT: One such label, with its description."}
        threshold: {"type": "number", "minimum": 0, "maximum": 1, "description": "The least score of a detector's finding, from 0 to 1. Default: the policy's, or the detector's. Also named score_threshold."}
        hash_placeholders: {"type": "boolean", "description": "Hashes in place of numbered placeholders, so that separate runs agree."}
        format: {"enum": ["csv", "html", "json", "jsonl", "md", "text", "xml"], "description": "The inputs' format. Default: by the extension. Also named from."}
        encoding: {"type": "string", "description": "Such as windows-1252. Default: found from the content."}
        field: {"type": "array", "items": {"type": "string"}, "description": "Read only this column or member of each record."}
        password: {"type": "string", "description": "The password of an encrypted PDF. Also named pdf_password."}
        reader: {"enum": ["model", "ocr", "tesseract", "text"], "description": "What reads pages. \"model\" is the server's, and the default for converting. Also named vlm_model."}
        lang: {"type": "string", "description": "Tesseract's languages, such as deu or fas+eng. Default: chosen among those installed. Also named ocr_lang."}
        max_tokens: {"type": "integer", "minimum": 1, "maximum": 1000000, "description": "The most tokens a page. Default: the reader's own limit. Also named vlm_max_new_tokens."}
    MaskOptions:
      type: object
      properties:
        detector: {"enum": ["none"], "description": "The rules work alone, without the server's detectors."}
        policy: {"enum": ["default", "hipaa", "subject-access", "us-court"], "description": "In place of the server's policy."}
        keep_person: {"type": "array", "items": {"type": "string"}, "description": "A person who stays, in all forms of the name. A form that could be another's goes, and is flagged."}
        term: {"type": "array", "items": {"type": "string"}, "description": "A phrase that goes wherever it stands. Also named deny_list."}
        operator: {"type": "array", "items": {"type": "string"}, "description": "[TYPE=]NAME: placeholder, surrogate (a made-up value), mask, remove, hash or keep, for one type or for all that go. date=shift moves all dates alike. Also named operators."}
        labels: {"type": "array", "items": {"type": "string"}, "description": "A,B: Further things for GLiNER2 to find."}
        label: {"type": "array", "items": {"type": "string"}, "description": "NAME=TEXT: One such label, with its description."}
        threshold: {"type": "number", "minimum": 0, "maximum": 1, "description": "The least score of a detector's finding, from 0 to 1. Default: the policy's, or the detector's. Also named score_threshold."}
        hash_placeholders: {"type": "boolean", "description": "Hashes in place of numbered placeholders, so that separate runs agree."}
    # End of the generated text.
    Page:
      type: object
      required: [page, status, problem, notes]
      properties:
        page: { type: integer }
        status: { type: string, description: Anything but "complete" means that text may be missing. }
        problem: { type: string }
        notes: { type: array, items: { type: string } }
    Outcome:
      type: object
      required: [file, values, pages, flags, warnings, incomplete_pages, error]
      properties:
        file: { type: string }
        values: { type: integer }
        pages: { type: integer }
        flags: { type: array, items: { type: object, required: [reason, page, line] }, description: A page or line of 0 is none. }
        hidden: { type: object, additionalProperties: { type: integer }, description: How many hidden things the result lacks by kind. }
        warnings: { type: array, items: { type: string } }
        incomplete_pages: { type: array, items: { $ref: "#/components/schemas/Page" } }
        error: { type: [object, "null"], required: [code, message] }
    Recognizer:
      type: object
      required: [supported_entity]
      properties:
        name: { type: string }
        supported_entity: { type: string }
        supported_language: { type: string }
        patterns:
          type: array
          items:
            type: object
            required: [regex, score]
            properties:
              regex: { type: string }
              score: { type: number, minimum: 0, maximum: 1 }
        deny_list: { type: array, items: { type: string } }
        deny_list_score: { type: number, minimum: 0, maximum: 1 }
        context: { type: array, items: { type: string } }
        global_regex_flags: { type: integer, description: "Python's." }
    Span:
      type: object
      required: [entity_type, start, end, score]
      properties:
        entity_type: { type: string }
        start: { type: integer, description: In code points. }
        end: { type: integer }
        score: { type: number }
    Error:
      type: object
      required: [detail, code]
      properties:
        detail: { type: string }
        code: { type: integer, description: The command line's exit code. }
    Line:
      description: With this type in Accept, lines of progress come first, and last the result or an error.
      type: object
      properties:
        progress: { type: object, required: [stage, done, total] }
        result: { type: object }
        error: { $ref: "#/components/schemas/Error" }
