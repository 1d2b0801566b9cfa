openapi: 3.1.0
info:
  title: Basketry
  description: 'Market-basket analysis over HTTP: exact frequent itemsets and association rules'
  version: 0.1.0
  license:
    name: MIT
    identifier: MIT
servers:
- url: /
security:
- key: []
- {}
paths:
  /v1/datasets:
    post:
      tags:
      - Datasets
      summary: Upload a dataset
      description: |-
        The body is the file itself, whatever its `Content-Type`, or a form with a `file` part. Delimited text, JSON, NDJSON, xlsx, Parquet, ARFF and SPMF are read, also when packed with gzip or zstd. Every reading parameter overrides a guess.

        Example: `POST /v1/datasets?id=shop`
      operationId: create_dataset
      parameters:
      - name: id
        in: query
        description: 'A name for the dataset: up to 64 letters, digits, `.`, `_` and `-`, starting with a letter or digit. One is made up by default.'
        schema:
          type: string
      - name: dry_run
        in: query
        description: Read the data and say how it was read, but store nothing.
        schema:
          type: boolean
      - name: upload
        in: query
        description: The id of a kept upload, which is read in place of a body.
        schema:
          type: string
      - name: layout
        in: query
        description: 'What one row is: a transaction''s items (`baskets`), an order line (`lines`), a transaction with a column for each item (`onehot`), or a record whose cells become `column=value` (`table`).'
        schema:
          type: string
          enum:
          - baskets
          - lines
          - onehot
          - table
      - name: delimiter
        in: query
        description: 'What separates cells: one ASCII character, `tab` or `space`.'
        schema:
          type: string
      - name: header
        in: query
        description: Whether the first row names the columns.
        schema:
          type: boolean
      - name: skip_rows
        in: query
        description: Lines, or rows of a sheet, to skip before the header or data.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 1000000
      - name: encoding
        in: query
        description: The encoding of text with no byte-order mark, such as `windows-1252`; UTF-8 by default.
        schema:
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, by name or position from 1.
        schema:
          type: string
      - name: transaction_column
        in: query
        description: The column of transaction ids, by name or position from 1. Several make one key.
        schema:
          type: array
          items:
            type: string
      - name: item_column
        in: query
        description: The column that holds an order line's item, or a basket's list.
        schema:
          type: string
      - name: item_separator
        in: query
        description: 'What separates the items listed in one cell: one ASCII character, `tab` or `space`.'
        schema:
          type: string
      - name: quantity_column
        in: query
        description: An order line's quantity. An item is in a transaction when its quantities there add up to more than 0.
        schema:
          type: string
      - name: code_column
        in: query
        description: In order lines, what identifies the product that `item_column` names, so that a renamed one stays one item.
        schema:
          type: string
      - name: level_column
        in: query
        description: In order lines, a column that describes the product, such as its category or its brand.
        schema:
          type: array
          items:
            type: string
      - name: value_column
        in: query
        description: An order line's revenue or margin. Not with `price_column`.
        schema:
          type: string
      - name: price_column
        in: query
        description: An order line's unit price. Its value is this times its quantity.
        schema:
          type: string
      - name: decimal_mark
        in: query
        description: The decimal mark of values and prices like `1.234` or `1,234`. Other amounts show their own.
        schema:
          type: string
          enum:
          - point
          - comma
      - name: time_column
        in: query
        description: 'When the transaction happened: one column, or a date and a time of day.'
        schema:
          type: array
          items:
            type: string
      - name: date_order
        in: query
        description: Whether dates like `3/4/2011` have the day or the month first.
        schema:
          type: string
          enum:
          - dmy
          - mdy
      - name: fill_down
        in: query
        description: Whether an order line with no id belongs to the order above it.
        schema:
          type: boolean
      - name: repeat_column
        in: query
        description: How many transactions the row stands for, a whole number from 0. Not for order lines.
        schema:
          type: string
      - name: attribute_column
        in: query
        description: A column that describes the transaction, for `where` and `by`, and is not mined.
        schema:
          type: array
          items:
            type: string
      - name: ignore_column
        in: query
        description: A column to leave out.
        schema:
          type: array
          items:
            type: string
      - name: keep_column
        in: query
        description: A column to mine, whatever would be guessed for it.
        schema:
          type: array
          items:
            type: string
      - name: split_column
        in: query
        description: A table's column whose cells list several values. Each becomes `column=value`.
        schema:
          type: array
          items:
            type: string
      - name: mark
        in: query
        description: What a one-hot cell holds when the item is there. Any other cell means that it is not.
        schema:
          type: array
          items:
            type: string
      - name: drop
        in: query
        description: '`COLUMN=VALUE`: rows with this cell are left out.'
        schema:
          type: array
          items:
            type: string
      - name: missing
        in: query
        description: A cell that means no value, as an empty one does. Replaces `?`, `NaN`, `nan`, `NULL` and `#N/A`.
        schema:
          type: array
          items:
            type: string
      - name: bins
        in: query
        description: How many bins of equal frequency a table's numbers get (4; 0 for none), or one column's edges, as in `age:20,30,65`.
        schema:
          type: array
          items:
            type: string
      - name: fold_case
        in: query
        description: Put item names in lower case.
        schema:
          type: boolean
      requestBody:
        required: false
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: |
              milk,bread
              bread,butter
              milk,bread,butter
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '201':
          description: It is on disk.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
              example:
                id: shop
                version: 1798904773827597
                transactions: 3
                items: 3
                occurrences: 7
                time: null
                value: null
                levels: []
                parts: 1
                products: null
                created_at: 2027-01-02T15:46:13.827597Z
                read_as:
                  layout: baskets
                  delimiter: ','
                  header: false
                  skip_rows: 0
                  encoding: utf-8
                  sheet: null
                  transaction_column: []
                  item_column: null
                  item_separator: null
                  quantity_column: null
                  code_column: null
                  level_column: []
                  value_column: null
                  price_column: null
                  decimal_mark: null
                  time_column: []
                  date_order: null
                  fill_down: null
                  repeat_column: null
                  attribute_column: []
                  ignore_column: []
                  keep_column: []
                  split_column: []
                  mark: []
                  drop: []
                  missing:
                  - '?'
                  - NaN
                  - nan
                  - 'NULL'
                  - '#N/A'
                  bins: []
                  fold_case: false
                columns: []
                notes:
                - code: guessed
                  message: Guessed layout="baskets", delimiter=",", header=false. A parameter overrides each.
                preview:
                - id: '1'
                  items:
                  - bread
                  - milk
                  length: 2
                - id: '2'
                  items:
                  - bread
                  - butter
                  length: 2
                - id: '3'
                  items:
                  - bread
                  - butter
                  - milk
                  length: 3
        '200':
          description: How it would be read, for `dry_run`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      tags:
      - Datasets
      summary: List the datasets
      description: 'Example: `GET /v1/datasets?offset=1`'
      operationId: list_datasets
      parameters:
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, in order of id.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Dataset'
              example:
                data:
                - id: shop
                  version: 1798904773853601
                  transactions: 2
                  items: 3
                  occurrences: 3
                  time: null
                  value: null
                  levels: []
                  parts: 1
                  products: null
                  created_at: 2027-01-02T15:46:13.853601Z
                  read_as:
                    layout: baskets
                    delimiter: ','
                    header: false
                    skip_rows: 0
                    encoding: utf-8
                    sheet: null
                    transaction_column: []
                    item_column: null
                    item_separator: null
                    quantity_column: null
                    code_column: null
                    level_column: []
                    value_column: null
                    price_column: null
                    decimal_mark: null
                    time_column: []
                    date_order: null
                    fill_down: null
                    repeat_column: null
                    attribute_column: []
                    ignore_column: []
                    keep_column: []
                    split_column: []
                    mark: []
                    drop: []
                    missing:
                    - '?'
                    - NaN
                    - nan
                    - 'NULL'
                    - '#N/A'
                    bins: []
                    fold_case: false
                  columns: []
                  notes:
                  - code: guessed
                    message: Guessed delimiter=",". A parameter overrides each.
                  preview:
                  - id: '1'
                    items:
                    - bread
                    - milk
                    length: 2
                  - id: '2'
                    items:
                    - tea
                    length: 1
                total: 2
                offset: 1
                limit: 100
                next: null
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}:
    put:
      tags:
      - Datasets
      summary: Create or replace a dataset
      description: |-
        Readers see the old version or the new one, never a mix. The old one's parts and jobs are removed, and its table of products stays.

        Example: `PUT /v1/datasets/shop?layout=baskets&header=false`
      operationId: put_dataset
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: dry_run
        in: query
        description: Read the data and say how it was read, but store nothing.
        schema:
          type: boolean
      - name: upload
        in: query
        description: The id of a kept upload, which is read in place of a body.
        schema:
          type: string
      - name: layout
        in: query
        description: 'What one row is: a transaction''s items (`baskets`), an order line (`lines`), a transaction with a column for each item (`onehot`), or a record whose cells become `column=value` (`table`).'
        schema:
          type: string
          enum:
          - baskets
          - lines
          - onehot
          - table
      - name: delimiter
        in: query
        description: 'What separates cells: one ASCII character, `tab` or `space`.'
        schema:
          type: string
      - name: header
        in: query
        description: Whether the first row names the columns.
        schema:
          type: boolean
      - name: skip_rows
        in: query
        description: Lines, or rows of a sheet, to skip before the header or data.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 1000000
      - name: encoding
        in: query
        description: The encoding of text with no byte-order mark, such as `windows-1252`; UTF-8 by default.
        schema:
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, by name or position from 1.
        schema:
          type: string
      - name: transaction_column
        in: query
        description: The column of transaction ids, by name or position from 1. Several make one key.
        schema:
          type: array
          items:
            type: string
      - name: item_column
        in: query
        description: The column that holds an order line's item, or a basket's list.
        schema:
          type: string
      - name: item_separator
        in: query
        description: 'What separates the items listed in one cell: one ASCII character, `tab` or `space`.'
        schema:
          type: string
      - name: quantity_column
        in: query
        description: An order line's quantity. An item is in a transaction when its quantities there add up to more than 0.
        schema:
          type: string
      - name: code_column
        in: query
        description: In order lines, what identifies the product that `item_column` names, so that a renamed one stays one item.
        schema:
          type: string
      - name: level_column
        in: query
        description: In order lines, a column that describes the product, such as its category or its brand.
        schema:
          type: array
          items:
            type: string
      - name: value_column
        in: query
        description: An order line's revenue or margin. Not with `price_column`.
        schema:
          type: string
      - name: price_column
        in: query
        description: An order line's unit price. Its value is this times its quantity.
        schema:
          type: string
      - name: decimal_mark
        in: query
        description: The decimal mark of values and prices like `1.234` or `1,234`. Other amounts show their own.
        schema:
          type: string
          enum:
          - point
          - comma
      - name: time_column
        in: query
        description: 'When the transaction happened: one column, or a date and a time of day.'
        schema:
          type: array
          items:
            type: string
      - name: date_order
        in: query
        description: Whether dates like `3/4/2011` have the day or the month first.
        schema:
          type: string
          enum:
          - dmy
          - mdy
      - name: fill_down
        in: query
        description: Whether an order line with no id belongs to the order above it.
        schema:
          type: boolean
      - name: repeat_column
        in: query
        description: How many transactions the row stands for, a whole number from 0. Not for order lines.
        schema:
          type: string
      - name: attribute_column
        in: query
        description: A column that describes the transaction, for `where` and `by`, and is not mined.
        schema:
          type: array
          items:
            type: string
      - name: ignore_column
        in: query
        description: A column to leave out.
        schema:
          type: array
          items:
            type: string
      - name: keep_column
        in: query
        description: A column to mine, whatever would be guessed for it.
        schema:
          type: array
          items:
            type: string
      - name: split_column
        in: query
        description: A table's column whose cells list several values. Each becomes `column=value`.
        schema:
          type: array
          items:
            type: string
      - name: mark
        in: query
        description: What a one-hot cell holds when the item is there. Any other cell means that it is not.
        schema:
          type: array
          items:
            type: string
      - name: drop
        in: query
        description: '`COLUMN=VALUE`: rows with this cell are left out.'
        schema:
          type: array
          items:
            type: string
      - name: missing
        in: query
        description: A cell that means no value, as an empty one does. Replaces `?`, `NaN`, `nan`, `NULL` and `#N/A`.
        schema:
          type: array
          items:
            type: string
      - name: bins
        in: query
        description: How many bins of equal frequency a table's numbers get (4; 0 for none), or one column's edges, as in `age:20,30,65`.
        schema:
          type: array
          items:
            type: string
      - name: fold_case
        in: query
        description: Put item names in lower case.
        schema:
          type: boolean
      requestBody:
        required: false
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: |
              milk,bread
              tea
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '201':
          description: It is new, and on disk.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
        '200':
          description: It has replaced the old one, or this was a `dry_run`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
              example:
                id: shop
                version: 1798904773853601
                transactions: 2
                items: 3
                occurrences: 3
                time: null
                value: null
                levels: []
                parts: 1
                products: null
                created_at: 2027-01-02T15:46:13.853601Z
                read_as:
                  layout: baskets
                  delimiter: ','
                  header: false
                  skip_rows: 0
                  encoding: utf-8
                  sheet: null
                  transaction_column: []
                  item_column: null
                  item_separator: null
                  quantity_column: null
                  code_column: null
                  level_column: []
                  value_column: null
                  price_column: null
                  decimal_mark: null
                  time_column: []
                  date_order: null
                  fill_down: null
                  repeat_column: null
                  attribute_column: []
                  ignore_column: []
                  keep_column: []
                  split_column: []
                  mark: []
                  drop: []
                  missing:
                  - '?'
                  - NaN
                  - nan
                  - 'NULL'
                  - '#N/A'
                  bins: []
                  fold_case: false
                columns: []
                notes:
                - code: guessed
                  message: Guessed delimiter=",". A parameter overrides each.
                preview:
                - id: '1'
                  items:
                  - bread
                  - milk
                  length: 2
                - id: '2'
                  items:
                  - tea
                  length: 1
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      tags:
      - Datasets
      summary: Describe a dataset
      description: 'Example: `GET /v1/datasets/shop`'
      operationId: get_dataset
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      responses:
        '200':
          description: Its size, and how it was read.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
              example:
                id: shop
                version: 1798904773853601
                transactions: 2
                items: 3
                occurrences: 3
                time: null
                value: null
                levels: []
                parts: 1
                products: null
                created_at: 2027-01-02T15:46:13.853601Z
                read_as:
                  layout: baskets
                  delimiter: ','
                  header: false
                  skip_rows: 0
                  encoding: utf-8
                  sheet: null
                  transaction_column: []
                  item_column: null
                  item_separator: null
                  quantity_column: null
                  code_column: null
                  level_column: []
                  value_column: null
                  price_column: null
                  decimal_mark: null
                  time_column: []
                  date_order: null
                  fill_down: null
                  repeat_column: null
                  attribute_column: []
                  ignore_column: []
                  keep_column: []
                  split_column: []
                  mark: []
                  drop: []
                  missing:
                  - '?'
                  - NaN
                  - nan
                  - 'NULL'
                  - '#N/A'
                  bins: []
                  fold_case: false
                columns: []
                notes:
                - code: guessed
                  message: Guessed delimiter=",". A parameter overrides each.
                preview:
                - id: '1'
                  items:
                  - bread
                  - milk
                  length: 2
                - id: '2'
                  items:
                  - tea
                  length: 1
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    delete:
      tags:
      - Datasets
      summary: Delete a dataset and its jobs
      description: 'Example: `DELETE /v1/datasets/shop`'
      operationId: delete_dataset
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      responses:
        '204':
          description: It is gone.
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/parts/{part}:
    put:
      tags:
      - Parts and products
      summary: Add or replace a part
      description: |-
        The body is a file, as for any upload. The first part creates the dataset and fixes how the later ones are read. The dataset gets a new version, and its jobs are removed.

        Example: `PUT /v1/datasets/shop/parts/2017-12-30`
      operationId: put_part
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: part
        in: path
        required: true
        description: The name of the part.
        schema:
          type: string
      - name: duplicates
        in: query
        description: 'What to do with a transaction id that another part has: `refuse` the part (the default), `replace` the other transaction for as long as this part exists, or count both as `separate`.'
        schema:
          type: string
          enum:
          - refuse
          - replace
          - separate
      - name: upload
        in: query
        description: The id of a kept upload, which is read in place of a body.
        schema:
          type: string
      - name: layout
        in: query
        description: 'What one row is: a transaction''s items (`baskets`), an order line (`lines`), a transaction with a column for each item (`onehot`), or a record whose cells become `column=value` (`table`).'
        schema:
          type: string
          enum:
          - baskets
          - lines
          - onehot
          - table
      - name: delimiter
        in: query
        description: 'What separates cells: one ASCII character, `tab` or `space`.'
        schema:
          type: string
      - name: header
        in: query
        description: Whether the first row names the columns.
        schema:
          type: boolean
      - name: skip_rows
        in: query
        description: Lines, or rows of a sheet, to skip before the header or data.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 1000000
      - name: encoding
        in: query
        description: The encoding of text with no byte-order mark, such as `windows-1252`; UTF-8 by default.
        schema:
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, by name or position from 1.
        schema:
          type: string
      - name: transaction_column
        in: query
        description: The column of transaction ids, by name or position from 1. Several make one key.
        schema:
          type: array
          items:
            type: string
      - name: item_column
        in: query
        description: The column that holds an order line's item, or a basket's list.
        schema:
          type: string
      - name: item_separator
        in: query
        description: 'What separates the items listed in one cell: one ASCII character, `tab` or `space`.'
        schema:
          type: string
      - name: quantity_column
        in: query
        description: An order line's quantity. An item is in a transaction when its quantities there add up to more than 0.
        schema:
          type: string
      - name: code_column
        in: query
        description: In order lines, what identifies the product that `item_column` names, so that a renamed one stays one item.
        schema:
          type: string
      - name: level_column
        in: query
        description: In order lines, a column that describes the product, such as its category or its brand.
        schema:
          type: array
          items:
            type: string
      - name: value_column
        in: query
        description: An order line's revenue or margin. Not with `price_column`.
        schema:
          type: string
      - name: price_column
        in: query
        description: An order line's unit price. Its value is this times its quantity.
        schema:
          type: string
      - name: decimal_mark
        in: query
        description: The decimal mark of values and prices like `1.234` or `1,234`. Other amounts show their own.
        schema:
          type: string
          enum:
          - point
          - comma
      - name: time_column
        in: query
        description: 'When the transaction happened: one column, or a date and a time of day.'
        schema:
          type: array
          items:
            type: string
      - name: date_order
        in: query
        description: Whether dates like `3/4/2011` have the day or the month first.
        schema:
          type: string
          enum:
          - dmy
          - mdy
      - name: fill_down
        in: query
        description: Whether an order line with no id belongs to the order above it.
        schema:
          type: boolean
      - name: repeat_column
        in: query
        description: How many transactions the row stands for, a whole number from 0. Not for order lines.
        schema:
          type: string
      - name: attribute_column
        in: query
        description: A column that describes the transaction, for `where` and `by`, and is not mined.
        schema:
          type: array
          items:
            type: string
      - name: ignore_column
        in: query
        description: A column to leave out.
        schema:
          type: array
          items:
            type: string
      - name: keep_column
        in: query
        description: A column to mine, whatever would be guessed for it.
        schema:
          type: array
          items:
            type: string
      - name: split_column
        in: query
        description: A table's column whose cells list several values. Each becomes `column=value`.
        schema:
          type: array
          items:
            type: string
      - name: mark
        in: query
        description: What a one-hot cell holds when the item is there. Any other cell means that it is not.
        schema:
          type: array
          items:
            type: string
      - name: drop
        in: query
        description: '`COLUMN=VALUE`: rows with this cell are left out.'
        schema:
          type: array
          items:
            type: string
      - name: missing
        in: query
        description: A cell that means no value, as an empty one does. Replaces `?`, `NaN`, `nan`, `NULL` and `#N/A`.
        schema:
          type: array
          items:
            type: string
      - name: bins
        in: query
        description: How many bins of equal frequency a table's numbers get (4; 0 for none), or one column's edges, as in `age:20,30,65`.
        schema:
          type: array
          items:
            type: string
      - name: fold_case
        in: query
        description: Put item names in lower case.
        schema:
          type: boolean
      requestBody:
        required: false
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: |
              milk,tea
              bread
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '201':
          description: It is new, and on disk.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AcceptedPart'
              example:
                part: 2017-12-30
                transactions: 2
                time: null
                created_at: 2027-01-02T15:46:13.887944Z
                version: 1798904773887944
                read_as:
                  layout: baskets
                  delimiter: ','
                  header: false
                  skip_rows: 0
                  encoding: utf-8
                  sheet: null
                  transaction_column: []
                  item_column: null
                  item_separator: null
                  quantity_column: null
                  code_column: null
                  level_column: []
                  value_column: null
                  price_column: null
                  decimal_mark: null
                  time_column: []
                  date_order: null
                  fill_down: null
                  repeat_column: null
                  attribute_column: []
                  ignore_column: []
                  keep_column: []
                  split_column: []
                  mark: []
                  drop: []
                  missing:
                  - '?'
                  - NaN
                  - nan
                  - 'NULL'
                  - '#N/A'
                  bins: []
                  fold_case: false
                notes: []
        '200':
          description: It has replaced the part of that name.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/AcceptedPart'
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    delete:
      tags:
      - Parts and products
      summary: Delete a part
      description: |-
        Transactions that it replaced count again. The only part cannot be deleted.

        Example: `DELETE /v1/datasets/shop/parts/2017-12-30`
      operationId: delete_part
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: part
        in: path
        required: true
        description: The name of the part.
        schema:
          type: string
      responses:
        '204':
          description: It is gone.
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/parts:
    get:
      tags:
      - Parts and products
      summary: List the parts
      description: 'Example: `GET /v1/datasets/shop/parts`'
      operationId: list_parts
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, in the order in which they were first sent.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Part'
              example:
                data:
                - part: base
                  transactions: 2
                  time: null
                  created_at: 2027-01-02T15:18:04.042259Z
                - part: 2017-12-30
                  transactions: 2
                  time: null
                  created_at: 2027-01-02T15:18:04.052994Z
                total: 2
                offset: 0
                limit: 100
                next: null
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/products:
    put:
      tags:
      - Parts and products
      summary: Set the table of products
      description: |-
        The body is a table in any format, with a row for each product. Every column but the key becomes a level. The table outlives new parts and a replacement of the dataset.

        Example: `PUT /v1/datasets/shop/products`
      operationId: put_products
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: key_column
        in: query
        description: The column of the table of products that identifies them. By default, the one that matches the most.
        schema:
          type: string
      - name: name_column
        in: query
        description: The column of the table of products that gives them their names.
        schema:
          type: string
      - name: delimiter
        in: query
        description: 'What separates cells: one ASCII character, `tab` or `space`.'
        schema:
          type: string
      - name: header
        in: query
        description: Whether the first row names the columns.
        schema:
          type: boolean
      - name: skip_rows
        in: query
        description: Lines, or rows of a sheet, to skip before the header or data.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 1000000
      - name: encoding
        in: query
        description: The encoding of text with no byte-order mark, such as `windows-1252`; UTF-8 by default.
        schema:
          type: string
      - name: sheet
        in: query
        description: The sheet of a workbook, by name or position from 1.
        schema:
          type: string
      - name: ignore_column
        in: query
        description: A column to leave out.
        schema:
          type: array
          items:
            type: string
      - name: missing
        in: query
        description: A cell that means no value, as an empty one does. Replaces `?`, `NaN`, `nan`, `NULL` and `#N/A`.
        schema:
          type: array
          items:
            type: string
      - name: upload
        in: query
        description: The id of a kept upload, which is read in place of a body.
        schema:
          type: string
      requestBody:
        required: false
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: |
              product,aisle
              milk,Dairy
              bread,Bakery
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '200':
          description: The dataset, with its new levels.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Dataset'
              example:
                id: shop
                version: 1798904773917043
                transactions: 4
                items: 3
                occurrences: 6
                time: null
                value: null
                levels:
                - name: aisle
                  distinct: 2
                parts: 2
                products:
                  listed: 2
                  key_column: product
                  name_column: null
                created_at: 2027-01-02T15:46:13.853601Z
                read_as:
                  layout: baskets
                  delimiter: ','
                  header: false
                  skip_rows: 0
                  encoding: utf-8
                  sheet: null
                  transaction_column: []
                  item_column: null
                  item_separator: null
                  quantity_column: null
                  code_column: null
                  level_column: []
                  value_column: null
                  price_column: null
                  decimal_mark: null
                  time_column: []
                  date_order: null
                  fill_down: null
                  repeat_column: null
                  attribute_column: []
                  ignore_column: []
                  keep_column: []
                  split_column: []
                  mark: []
                  drop: []
                  missing:
                  - '?'
                  - NaN
                  - nan
                  - 'NULL'
                  - '#N/A'
                  bins: []
                  fold_case: false
                columns: []
                notes:
                - code: guessed
                  message: Guessed delimiter=",". A parameter overrides each.
                - code: unlisted_products
                  message: 'Products that the table of products lacks, like "tea": 1. They have no value at its levels.'
                preview:
                - id: '1'
                  items:
                  - bread
                  - milk
                  length: 2
                - id: '2'
                  items:
                  - tea
                  length: 1
                - id: '3'
                  items:
                  - milk
                  - tea
                  length: 2
                - id: '4'
                  items:
                  - bread
                  length: 1
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    delete:
      tags:
      - Parts and products
      summary: Delete the table of products
      description: 'Example: `DELETE /v1/datasets/shop/products`'
      operationId: delete_products
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      responses:
        '204':
          description: It is gone.
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/uploads:
    post:
      tags:
      - Kept uploads
      summary: Keep a file for later requests
      description: |-
        The file is not read yet. Any route that takes a file takes its id as `upload`, any number of times. It is kept for 30 minutes, until a restart, or until newer ones need its room.

        Example: `POST /v1/uploads`
      operationId: keep_upload
      parameters: []
      requestBody:
        required: true
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
            example: |
              milk,bread
              bread,butter
          multipart/form-data:
            schema:
              type: object
              properties:
                file:
                  type: string
                  format: binary
              required:
              - file
      responses:
        '201':
          description: It is kept.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Upload'
              example:
                id: 5f0c6f1de1a44b0f9d3c2a7b8e914c6d
                bytes: 24
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/uploads/{upload}:
    delete:
      tags:
      - Kept uploads
      summary: Delete a kept file
      description: 'Example: `DELETE /v1/uploads/{upload}`'
      operationId: delete_upload
      parameters:
      - name: upload
        in: path
        required: true
        description: The name of the upload.
        schema:
          type: string
      responses:
        '204':
          description: It is gone.
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/itemsets:
    get:
      tags:
      - Mining
      summary: Mine itemsets
      description: |-
        Frequent, closed or maximal itemsets, or generators. Equal requests share one search, which stops when its last client hangs up.

        Example: `GET /v1/datasets/groceries/itemsets?kind=closed&min_support=0.02&min_length=2&limit=2`
      operationId: mine_itemsets
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: kind
        in: query
        description: Every frequent itemset (the default), or those with no superset of the same count (`closed`), no frequent superset (`maximal`) or no subset of the same count (`generator`).
        schema:
          type: string
          enum:
          - frequent
          - closed
          - maximal
          - generator
      - name: min_support
        in: query
        description: The least share of transactions that hold a result, as `0.02` or `2%`.
        schema:
          type: string
      - name: min_count
        in: query
        description: The least number of transactions that hold a result.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: min_value
        in: query
        description: The least `value` of a result. Alone it is a threshold, and allows any count.
        schema:
          type: string
      - name: top
        in: query
        description: Keep only this many results, the first in the order of `sort`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: most_frequent
        in: query
        description: Keep only this many results, those with the highest counts.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: min_length
        in: query
        description: The fewest items in an itemset, or in a whole rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: max_length
        in: query
        description: The most items in an itemset, or in a whole rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: include
        in: query
        description: Every result holds this item.
        schema:
          type: array
          items:
            type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: sort
        in: query
        description: '`count` (the default for itemsets), `support`, `length`, `value` or, for rules, any measure (`leverage` by default). Ties go to the higher count, then to fewer items, then to the names in byte order.'
        schema:
          type: string
          enum:
          - count
          - length
          - improvement
          - value
          - consequent_value
          - excess_value
          - support
          - confidence
          - lift
          - leverage
          - conviction
          - jaccard
          - cosine
          - kulczynski
          - imbalance
          - certainty
          - zhang
          - odds_ratio
          - phi
          - chi_squared
          - p_value
          - confidence_low
      - name: order
        in: query
        description: 'The direction of the `sort` key: `desc` by default, but `asc` for `p_value`.'
        schema:
          type: string
          enum:
          - desc
          - asc
      - name: measures
        in: query
        description: Show every measure of a rule, not only the usual five, and the values of a dataset that has them.
        schema:
          type: string
          enum:
          - all
      - name: format
        in: query
        description: '`json` (the default) is a page. The others stream the whole result, in any order unless `sort` is given. `xlsx` is always sorted, and `pmml` is for rules.'
        schema:
          type: string
          enum:
          - json
          - ndjson
          - csv
          - parquet
          - arrow
          - xlsx
          - fimi
          - pmml
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, or the whole result in another `format`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ItemsetPage'
              example:
                data:
                - items:
                  - bread
                  - butter
                  count: 210
                  support: 0.061764705882352944
                - items:
                  - bananas
                  - whole milk
                  count: 193
                  support: 0.05676470588235294
                total: 48
                offset: 0
                limit: 2
                next: /v1/datasets/groceries/itemsets?kind=closed&min_support=0.02&min_length=2&limit=2&version=1798904773795717&offset=2
                transactions: 3400
                min_count: 68
                most_frequent: null
                defaults: {}
                notes: []
            application/x-ndjson: {}
            text/csv: {}
            application/vnd.apache.parquet: {}
            application/vnd.apache.arrow.stream: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
            text/plain: {}
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/rules:
    get:
      tags:
      - Mining
      summary: Mine association rules
      description: 'Example: `GET /v1/datasets/groceries/rules?min_support=0.01&min_confidence=0.5&limit=1`'
      operationId: mine_rules
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: min_support
        in: query
        description: The least share of transactions that hold a result, as `0.02` or `2%`.
        schema:
          type: string
      - name: min_count
        in: query
        description: The least number of transactions that hold a result.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: min_value
        in: query
        description: The least `value` of a result. Alone it is a threshold, and allows any count.
        schema:
          type: string
      - name: top
        in: query
        description: Keep only this many results, the first in the order of `sort`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: most_frequent
        in: query
        description: Keep only this many results, those with the highest counts.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: min_length
        in: query
        description: The fewest items in an itemset, or in a whole rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: max_length
        in: query
        description: The most items in an itemset, or in a whole rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: include
        in: query
        description: Every result holds this item.
        schema:
          type: array
          items:
            type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: sort
        in: query
        description: '`count` (the default for itemsets), `support`, `length`, `value` or, for rules, any measure (`leverage` by default). Ties go to the higher count, then to fewer items, then to the names in byte order.'
        schema:
          type: string
          enum:
          - count
          - length
          - improvement
          - value
          - consequent_value
          - excess_value
          - support
          - confidence
          - lift
          - leverage
          - conviction
          - jaccard
          - cosine
          - kulczynski
          - imbalance
          - certainty
          - zhang
          - odds_ratio
          - phi
          - chi_squared
          - p_value
          - confidence_low
      - name: order
        in: query
        description: 'The direction of the `sort` key: `desc` by default, but `asc` for `p_value`.'
        schema:
          type: string
          enum:
          - desc
          - asc
      - name: min_confidence
        in: query
        description: The least confidence, as `0.6` or `60%`.
        schema:
          type: string
      - name: min_lift
        in: query
        description: The least lift, such as `1.5`.
        schema:
          type: string
      - name: min_improvement
        in: query
        description: The least gain in confidence over every rule with only a part of the antecedent, or none of it.
        schema:
          type: string
      - name: antecedent
        in: query
        description: The left side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: consequent
        in: query
        description: The right side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: target
        in: query
        description: 'A column of a table to predict: each consequent is one of its values, and rows with no value there do not count.'
        schema:
          type: string
      - name: across
        in: query
        description: Only rules whose two sides share no value of this level, such as a department.
        schema:
          type: string
      - name: antecedent_in
        in: query
        description: 'Every item on the left is one of these: an item, or `LEVEL=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: consequent_in
        in: query
        description: 'Every item on the right is one of these: an item, or `LEVEL=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: max_antecedent
        in: query
        description: The most items on the left of a rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: max_consequent
        in: query
        description: The most items on the right of a rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: prune
        in: query
        description: Drop a rule when a part of its antecedent predicts as well (`redundant`), or also when an item of it fails Fisher's test at 0.05 (`insignificant`), or when its reverse is more confident (`mirrored`, or `mirrored_pairs` for rules of two items alone).
        schema:
          type: array
          items:
            type: string
            enum:
            - redundant
            - insignificant
            - mirrored
            - mirrored_pairs
      - name: max_p_value
        in: query
        description: The highest p-value in Fisher's one-sided test, after `adjust`.
        schema:
          type: string
      - name: adjust
        in: query
        description: How to adjust p-values for the number of rules tested. Adjusted rules carry `p_adjusted`.
        schema:
          type: string
          enum:
          - none
          - bonferroni
          - holm
          - bh
      - name: measures
        in: query
        description: Show every measure of a rule, not only the usual five, and the values of a dataset that has them.
        schema:
          type: string
          enum:
          - all
      - name: format
        in: query
        description: '`json` (the default) is a page. The others stream the whole result, in any order unless `sort` is given. `xlsx` is always sorted, and `pmml` is for rules.'
        schema:
          type: string
          enum:
          - json
          - ndjson
          - csv
          - parquet
          - arrow
          - xlsx
          - fimi
          - pmml
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, or the whole result in another `format`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RulePage'
              example:
                data:
                - antecedent:
                  - pasta
                  consequent:
                  - pasta sauce
                  count: 176
                  antecedent_count: 333
                  consequent_count: 207
                  support: 0.05176470588235294
                  confidence: 0.5285285285285285
                  lift: 8.681144913028971
                  leverage: 0.04580181660899654
                  conviction: 1.991886474334957
                total: 56
                offset: 0
                limit: 1
                next: /v1/datasets/groceries/rules?min_support=0.01&min_confidence=0.5&limit=1&version=1798904773795717&offset=1
                transactions: 3400
                min_count: 34
                most_frequent: null
                defaults: {}
                notes: []
            application/x-ndjson: {}
            text/csv: {}
            application/vnd.apache.parquet: {}
            application/vnd.apache.arrow.stream: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
            text/plain: {}
            application/xml: {}
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/counts:
    get:
      tags:
      - Mining
      summary: Count itemsets or rules
      description: |-
        It keeps no results, so it can count far more than would fit in memory. It needs a threshold. Under `most_frequent` it holds that many, and under `adjust` their p-values.

        Example: `GET /v1/datasets/groceries/counts?min_support=0.01`
      operationId: count_results
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: kind
        in: query
        description: Which itemsets to mine, `frequent` by default, or `rules`.
        schema:
          type: string
          enum:
          - frequent
          - closed
          - maximal
          - generator
          - rules
      - name: min_support
        in: query
        description: The least share of transactions that hold a result, as `0.02` or `2%`.
        schema:
          type: string
      - name: min_count
        in: query
        description: The least number of transactions that hold a result.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: min_value
        in: query
        description: The least `value` of a result. Alone it is a threshold, and allows any count.
        schema:
          type: string
      - name: top
        in: query
        description: Keep only this many results, the first in the order of `sort`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: most_frequent
        in: query
        description: Keep only this many results, those with the highest counts.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: min_length
        in: query
        description: The fewest items in an itemset, or in a whole rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: max_length
        in: query
        description: The most items in an itemset, or in a whole rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: include
        in: query
        description: Every result holds this item.
        schema:
          type: array
          items:
            type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: sort
        in: query
        description: '`count` (the default for itemsets), `support`, `length`, `value` or, for rules, any measure (`leverage` by default). Ties go to the higher count, then to fewer items, then to the names in byte order.'
        schema:
          type: string
          enum:
          - count
          - length
          - improvement
          - value
          - consequent_value
          - excess_value
          - support
          - confidence
          - lift
          - leverage
          - conviction
          - jaccard
          - cosine
          - kulczynski
          - imbalance
          - certainty
          - zhang
          - odds_ratio
          - phi
          - chi_squared
          - p_value
          - confidence_low
      - name: order
        in: query
        description: 'The direction of the `sort` key: `desc` by default, but `asc` for `p_value`.'
        schema:
          type: string
          enum:
          - desc
          - asc
      - name: min_confidence
        in: query
        description: The least confidence, as `0.6` or `60%`.
        schema:
          type: string
      - name: min_lift
        in: query
        description: The least lift, such as `1.5`.
        schema:
          type: string
      - name: min_improvement
        in: query
        description: The least gain in confidence over every rule with only a part of the antecedent, or none of it.
        schema:
          type: string
      - name: antecedent
        in: query
        description: The left side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: consequent
        in: query
        description: The right side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: target
        in: query
        description: 'A column of a table to predict: each consequent is one of its values, and rows with no value there do not count.'
        schema:
          type: string
      - name: across
        in: query
        description: Only rules whose two sides share no value of this level, such as a department.
        schema:
          type: string
      - name: antecedent_in
        in: query
        description: 'Every item on the left is one of these: an item, or `LEVEL=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: consequent_in
        in: query
        description: 'Every item on the right is one of these: an item, or `LEVEL=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: max_antecedent
        in: query
        description: The most items on the left of a rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: max_consequent
        in: query
        description: The most items on the right of a rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: prune
        in: query
        description: Drop a rule when a part of its antecedent predicts as well (`redundant`), or also when an item of it fails Fisher's test at 0.05 (`insignificant`), or when its reverse is more confident (`mirrored`, or `mirrored_pairs` for rules of two items alone).
        schema:
          type: array
          items:
            type: string
            enum:
            - redundant
            - insignificant
            - mirrored
            - mirrored_pairs
      - name: max_p_value
        in: query
        description: The highest p-value in Fisher's one-sided test, after `adjust`.
        schema:
          type: string
      - name: adjust
        in: query
        description: How to adjust p-values for the number of rules tested. Adjusted rules carry `p_adjusted`.
        schema:
          type: string
          enum:
          - none
          - bonferroni
          - holm
          - bh
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: How many there are, of each length.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Counts'
              example:
                total: 347
                by_length:
                  '1': 80
                  '2': 226
                  '3': 41
                transactions: 3400
                min_count: 34
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/items:
    get:
      tags:
      - Analysis
      summary: List a dataset's items
      description: 'Example: `GET /v1/datasets/groceries/items?limit=2`'
      operationId: list_items
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: search
        in: query
        description: Part of an item's name, in any letter case, with or without accents. An item of just that name comes first.
        schema:
          type: string
      - name: sort
        in: query
        description: 'What comes first: the highest `count` (the default) or the highest `value`.'
        schema:
          type: string
          enum:
          - count
          - value
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      - name: format
        in: query
        description: '`json` (the default) is a page. The others stream the whole list.'
        schema:
          type: string
          enum:
          - json
          - ndjson
          - csv
          - parquet
          - arrow
          - xlsx
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, most frequent first.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_ItemCount'
              example:
                data:
                - item: whole milk
                  count: 714
                  support: 0.21
                - item: bread
                  count: 636
                  support: 0.18705882352941175
                total: 83
                offset: 0
                limit: 2
                next: /v1/datasets/groceries/items?limit=2&version=1798882701282479&offset=2
            application/x-ndjson: {}
            text/csv: {}
            application/vnd.apache.parquet: {}
            application/vnd.apache.arrow.stream: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/transactions:
    get:
      tags:
      - Analysis
      summary: List a dataset's transactions
      description: 'Example: `GET /v1/datasets/groceries/transactions?include=pasta&limit=1`'
      operationId: list_transactions
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: include
        in: query
        description: Only transactions that hold this item.
        schema:
          type: array
          items:
            type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      - name: format
        in: query
        description: '`json` (the default) is a page. The others stream the whole list.'
        schema:
          type: string
          enum:
          - json
          - ndjson
          - csv
          - parquet
          - arrow
          - xlsx
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, in order of first appearance.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Transaction'
              example:
                data:
                - id: '1004'
                  items:
                  - onions
                  - pasta
                  - pasta sauce
                  - tomatoes
                total: 333
                offset: 0
                limit: 1
                next: /v1/datasets/groceries/transactions?include=pasta&limit=1&version=1798882701282479&offset=1
            application/x-ndjson: {}
            text/csv: {}
            application/vnd.apache.parquet: {}
            application/vnd.apache.arrow.stream: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/lengths:
    get:
      tags:
      - Analysis
      summary: Count transactions by length
      description: 'Example: `GET /v1/datasets/groceries/lengths?max_transaction_length=3`'
      operationId: count_lengths
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: How many transactions hold each number of items.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Lengths'
              example:
                data:
                - length: 1
                  count: 934
                - length: 2
                  count: 667
                - length: 3
                  count: 448
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/totals:
    get:
      tags:
      - Analysis
      summary: Count transactions and add up their value
      description: |-
        With `by`, also for each month, store or other value of a column.

        Example: `GET /v1/datasets/groceries/totals?by=store`
      operationId: add_up
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: by
        in: query
        description: 'An attribute, such as `time.month`, or a column of a table: adds the totals of each of its values, as `segments`.'
        schema:
          type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: The totals.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Totals'
              example:
                transactions: 3400
                value: null
                segments:
                - segment: Centre
                  transactions: 1322
                  value: null
                - segment: Harbour
                  transactions: 1159
                  value: null
                - segment: Station
                  transactions: 919
                  value: null
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/evaluate:
    get:
      tags:
      - Analysis
      summary: Evaluate one rule
      description: |-
        The rule need not be frequent. With `by`, it is also evaluated for each value of a column.

        Example: `GET /v1/datasets/groceries/evaluate?antecedent=pasta&consequent=tomatoes`
      operationId: evaluate_rule
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: antecedent
        in: query
        description: The left side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: consequent
        in: query
        description: The right side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: target
        in: query
        description: 'A column of a table to predict: each consequent is one of its values, and rows with no value there do not count.'
        schema:
          type: string
      - name: by
        in: query
        description: 'An attribute, such as `time.month`, or a column of a table: adds the same rule for each of its values, as `segments`.'
        schema:
          type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: The rule, with every measure.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Evaluation'
              example:
                antecedent:
                - pasta
                consequent:
                - tomatoes
                count: 61
                antecedent_count: 333
                consequent_count: 366
                support: 0.017941176470588235
                confidence: 0.1831831831831832
                lift: 1.7017017017017018
                leverage: 0.007398096885813148
                conviction: 1.0924762110726645
                jaccard: 0.09561128526645768
                cosine: 0.17472987875727072
                kulczynski: 0.17492492492492492
                imbalance: 0.05172413793103448
                certainty: 0.08464826065353422
                zhang: 0.4571242256276491
                odds_ratio: 2.0308823529411764
                phi: 0.08030646570272143
                chi_squared: 21.92703667445207
                p_value: 9.032452118325984e-6
                confidence_low: 0.14532996581765906
                improvement: 0.07553612435965378
                transactions: 3400
                notes: []
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/compare:
    get:
      tags:
      - Analysis
      summary: Compare two sets of transactions
      description: |-
        The rules or itemsets that differ between two periods, stores or segments, counted exactly in both.

        Example: `GET /v1/datasets/groceries/compare?a=coffee&limit=1`
      operationId: compare
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: a
        in: query
        description: The first set, as conditions like those of `where`. The items that they name are removed from both sets.
        schema:
          type: array
          items:
            type: string
      - name: b
        in: query
        description: The second set. Without it, all the transactions that are not in `a`.
        schema:
          type: array
          items:
            type: string
      - name: kind
        in: query
        description: 'What to compare: how strong `rules` are (the default), or how `frequent` itemsets are.'
        schema:
          type: string
          enum:
          - rules
          - frequent
      - name: min_support
        in: query
        description: The least share of the two sets together that hold a result, as `0.02` or `2%`.
        schema:
          type: string
      - name: min_count
        in: query
        description: The least number of transactions in the two sets together that hold a result.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: top
        in: query
        description: Keep only this many rows. Their p-values are adjusted for all of them first.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: min_length
        in: query
        description: The fewest items in an itemset, or in a whole rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: max_length
        in: query
        description: The most items in an itemset, or in a whole rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: include
        in: query
        description: Every result holds this item.
        schema:
          type: array
          items:
            type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: antecedent
        in: query
        description: The left side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: consequent
        in: query
        description: The right side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: target
        in: query
        description: 'A column of a table to predict: each consequent is one of its values, and rows with no value there do not count.'
        schema:
          type: string
      - name: across
        in: query
        description: Only rules whose two sides share no value of this level, such as a department.
        schema:
          type: string
      - name: antecedent_in
        in: query
        description: 'Every item on the left is one of these: an item, or `LEVEL=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: consequent_in
        in: query
        description: 'Every item on the right is one of these: an item, or `LEVEL=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: max_antecedent
        in: query
        description: The most items on the left of a rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: max_consequent
        in: query
        description: The most items on the right of a rule.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: prune
        in: query
        description: Of a rule and its reverse, which differ equally, keep the one that is more confident in the two sets together.
        schema:
          type: string
          enum:
          - mirrored
          - mirrored_pairs
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      - name: format
        in: query
        description: '`json` (the default) is a page. The others stream the whole list.'
        schema:
          type: string
          enum:
          - json
          - ndjson
          - csv
          - parquet
          - arrow
          - xlsx
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, the surest differences first.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/DifferencePage'
              example:
                data:
                - antecedent:
                  - apples
                  consequent:
                  - bananas
                  a:
                    count: 25
                    antecedent_count: 43
                    consequent_count: 81
                    support: 0.07861635220125786
                    confidence: 0.5813953488372093
                    lift: 2.2825150732127475
                    leverage: 0.04417348997270677
                    conviction: 1.780398322851153
                  b:
                    count: 61
                    antecedent_count: 273
                    consequent_count: 551
                    support: 0.019792342634652824
                    confidence: 0.22344322344322343
                    lift: 1.2498221681524766
                    leverage: 0.003956215592746983
                    conviction: 1.0575144172492743
                  z: 3.659702412362598
                  p_value: 0.00025250831998239814
                  p_adjusted: 0.04101008952806827
                total: 265
                offset: 0
                limit: 1
                next: /v1/datasets/groceries/compare?a=coffee&limit=1&version=1798904773795717&offset=1
                transactions_a: 318
                transactions_b: 3082
                min_count: 30
                defaults:
                  min_count: 30
                  top: 1000
                  max_length: 2
                  prune:
                  - mirrored
            application/x-ndjson: {}
            text/csv: {}
            application/vnd.apache.parquet: {}
            application/vnd.apache.arrow.stream: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/insights:
    get:
      tags:
      - Analysis
      summary: Find the rules worth a look
      description: |-
        A short, varied list of rules that are unlikely to be chance.

        Example: `GET /v1/datasets/groceries/insights?limit=1`
      operationId: find_insights
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: include
        in: query
        description: Every rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: antecedent
        in: query
        description: The left side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: consequent
        in: query
        description: The right side of a rule holds this item.
        schema:
          type: array
          items:
            type: string
      - name: target
        in: query
        description: 'A column of a table to predict: each consequent is one of its values, and rows with no value there do not count.'
        schema:
          type: string
      - name: across
        in: query
        description: Only rules whose two sides share no value of this level, such as a department.
        schema:
          type: string
      - name: antecedent_in
        in: query
        description: 'Every item on the left is one of these: an item, or `LEVEL=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: consequent_in
        in: query
        description: 'Every item on the right is one of these: an item, or `LEVEL=VALUE`.'
        schema:
          type: array
          items:
            type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: limit
        in: query
        description: Rules on the page; 20 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      - name: format
        in: query
        description: '`json` (the default) is a page. The others stream the whole list.'
        schema:
          type: string
          enum:
          - json
          - ndjson
          - csv
          - parquet
          - arrow
          - xlsx
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, strongest first.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/InsightPage'
              example:
                data:
                - antecedent:
                  - pasta sauce
                  consequent:
                  - pasta
                  count: 176
                  antecedent_count: 207
                  consequent_count: 333
                  support: 0.05176470588235294
                  confidence: 0.8502415458937198
                  lift: 8.681144913028971
                  leverage: 0.04580181660899654
                  conviction: 6.02342504743833
                  expected_count: 36.14032488198493
                total: 26
                offset: 0
                limit: 1
                next: /v1/datasets/groceries/insights?limit=1&version=1798882701282479&offset=1
                transactions: 3400
                notes: []
            application/x-ndjson: {}
            text/csv: {}
            application/vnd.apache.parquet: {}
            application/vnd.apache.arrow.stream: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/recommendations:
    get:
      tags:
      - Analysis
      summary: Recommend items for a cart
      description: |-
        For a dataset named by `--public-dataset`, it needs no key if it has only `item` and a `limit` of at most 20. The rows then hold only `item` and `score`.

        Example: `GET /v1/datasets/groceries/recommendations?item=pasta&limit=1`
      operationId: recommend_items
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: item
        in: query
        description: An item in the cart. With none, the answer is the popular items.
        schema:
          type: array
          items:
            type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: limit
        in: query
        description: Items to recommend; 10 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: The best items, each with its reason.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RecommendationsAnswer'
              example:
                data:
                - item: pasta sauce
                  score: 0.12280884012579918
                  because:
                    antecedent:
                    - pasta
                    consequent:
                    - pasta sauce
                    count: 176
                    antecedent_count: 333
                    consequent_count: 207
                    support: 0.05176470588235294
                    confidence: 0.5285285285285285
                    lift: 8.681144913028971
                    leverage: 0.04580181660899654
                    conviction: 1.991886474334957
                unknown_items: []
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/related:
    get:
      tags:
      - Shop
      summary: List what each item is bought with
      description: |-
        For every item, the first recommendations for a cart of it alone that have a reason.

        Example: `GET /v1/datasets/groceries/related?limit=1`
      operationId: list_related
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: per_item
        in: query
        description: The most rows for one item; 5 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 20
      - name: min_count
        in: query
        description: The fewest transactions that must hold both items; 3 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: across
        in: query
        description: Pass over partners that share a value of this level, such as a department, with the item.
        schema:
          type: string
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: from_item
        in: query
        description: 'In place of `offset`: the page starts at this item''s first row, or else at that of the next item in byte order.'
        schema:
          type: string
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      - name: format
        in: query
        description: '`json` (the default) is a page. The others stream the whole list.'
        schema:
          type: string
          enum:
          - json
          - ndjson
          - csv
          - parquet
          - arrow
          - xlsx
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, by item and then by rank.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/RelatedItemPage'
              example:
                data:
                - item: apples
                  rank: 1
                  related: whole milk
                  score: 0.04360370151698589
                  count: 108
                  confidence: 0.34177215189873417
                  lift: 1.6274864376130198
                total: 415
                offset: 0
                limit: 1
                next: /v1/datasets/groceries/related?limit=1&version=1798904000449729&offset=1
                notes: []
            application/x-ndjson: {}
            text/csv: {}
            application/vnd.apache.parquet: {}
            application/vnd.apache.arrow.stream: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/datasets/{id}/backtest:
    get:
      tags:
      - Shop
      summary: Test the recommendations
      description: |-
        Recommendations are learnt without some transactions, and asked for an item hidden from each.

        Example: `GET /v1/datasets/groceries/backtest`
      operationId: run_backtest
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the dataset.
        schema:
          type: string
      - name: test
        in: query
        description: Hold out the transactions that meet this, written as for `where`. By default they are the newest fifth, or a fixed fifth where there is no time.
        schema:
          type: array
          items:
            type: string
      - name: limit
        in: query
        description: A hit is finding the hidden item among this many recommendations; 5 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: where
        in: query
        description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
        schema:
          type: array
          items:
            type: string
      - name: exclude
        in: query
        description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
        schema:
          type: array
          items:
            type: string
      - name: max_transaction_length
        in: query
        description: Leave out transactions with more items, counted before `exclude` and `level`.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 4294967295
      - name: level
        in: query
        description: Mine this level of the products, such as their category, in place of their names.
        schema:
          type: string
      - name: version
        in: query
        description: Answer only if the dataset still has this version. `next` links carry it, so that pages never mix two uploads.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: How often the hidden item was found.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/HitRates'
              example:
                hit_rate: 0.3937007874015748
                popular_hit_rate: 0.25
                coverage: 1.0
                trained_on: 2720
                tested: 508
                notes: []
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs:
    post:
      tags:
      - Jobs
      summary: Submit a job
      description: |-
        A job may run longer than a request, reports its progress, and survives a restart.

        Example: `POST /v1/jobs`
      operationId: submit_job
      parameters: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                dataset:
                  type:
                  - string
                  - number
                  description: The id of the dataset to mine.
                kind:
                  type: string
                  enum:
                  - frequent
                  - closed
                  - maximal
                  - generator
                  - rules
                  description: Which itemsets to mine, `frequent` by default, or `rules`.
                min_support:
                  type:
                  - string
                  - number
                  description: The least share of transactions that hold a result, as `0.02` or `2%`.
                min_count:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                  description: The least number of transactions that hold a result.
                min_value:
                  type:
                  - string
                  - number
                  description: The least `value` of a result. Alone it is a threshold, and allows any count.
                top:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                  description: Keep only this many results, the first in the order of `sort`.
                most_frequent:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                  description: Keep only this many results, those with the highest counts.
                min_length:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                  description: The fewest items in an itemset, or in a whole rule.
                max_length:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                  description: The most items in an itemset, or in a whole rule.
                include:
                  type: array
                  items:
                    type: string
                  description: Every result holds this item.
                where:
                  type: array
                  items:
                    type: string
                  description: 'Count only transactions that meet this: `Country=France`, `Country!=France`, `category=Tea`, `time=2011-06..2011-08`, `time=last:90d` or `time.weekday=Sat`. An item''s name alone chooses the transactions that hold it, and is then removed. Values of one column are alternatives, and all else must hold together.'
                exclude:
                  type: array
                  items:
                    type: string
                  description: Remove this item from the data, or with `LEVEL=VALUE` the products that have this value.
                max_transaction_length:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                  description: Leave out transactions with more items, counted before `exclude` and `level`.
                level:
                  type:
                  - string
                  - number
                  description: Mine this level of the products, such as their category, in place of their names.
                sort:
                  type: string
                  enum:
                  - count
                  - length
                  - improvement
                  - value
                  - consequent_value
                  - excess_value
                  - support
                  - confidence
                  - lift
                  - leverage
                  - conviction
                  - jaccard
                  - cosine
                  - kulczynski
                  - imbalance
                  - certainty
                  - zhang
                  - odds_ratio
                  - phi
                  - chi_squared
                  - p_value
                  - confidence_low
                  description: '`count` (the default for itemsets), `support`, `length`, `value` or, for rules, any measure (`leverage` by default). Ties go to the higher count, then to fewer items, then to the names in byte order.'
                order:
                  type: string
                  enum:
                  - desc
                  - asc
                  description: 'The direction of the `sort` key: `desc` by default, but `asc` for `p_value`.'
                min_confidence:
                  type:
                  - string
                  - number
                  description: The least confidence, as `0.6` or `60%`.
                min_lift:
                  type:
                  - string
                  - number
                  description: The least lift, such as `1.5`.
                min_improvement:
                  type:
                  - string
                  - number
                  description: The least gain in confidence over every rule with only a part of the antecedent, or none of it.
                antecedent:
                  type: array
                  items:
                    type: string
                  description: The left side of a rule holds this item.
                consequent:
                  type: array
                  items:
                    type: string
                  description: The right side of a rule holds this item.
                target:
                  type:
                  - string
                  - number
                  description: 'A column of a table to predict: each consequent is one of its values, and rows with no value there do not count.'
                across:
                  type:
                  - string
                  - number
                  description: Only rules whose two sides share no value of this level, such as a department.
                antecedent_in:
                  type: array
                  items:
                    type: string
                  description: 'Every item on the left is one of these: an item, or `LEVEL=VALUE`.'
                consequent_in:
                  type: array
                  items:
                    type: string
                  description: 'Every item on the right is one of these: an item, or `LEVEL=VALUE`.'
                max_antecedent:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                  description: The most items on the left of a rule.
                max_consequent:
                  type: integer
                  format: int64
                  minimum: 1
                  maximum: 4294967295
                  description: The most items on the right of a rule.
                prune:
                  type: array
                  items:
                    type: string
                    enum:
                    - redundant
                    - insignificant
                    - mirrored
                    - mirrored_pairs
                  description: Drop a rule when a part of its antecedent predicts as well (`redundant`), or also when an item of it fails Fisher's test at 0.05 (`insignificant`), or when its reverse is more confident (`mirrored`, or `mirrored_pairs` for rules of two items alone).
                max_p_value:
                  type:
                  - string
                  - number
                  description: The highest p-value in Fisher's one-sided test, after `adjust`.
                adjust:
                  type: string
                  enum:
                  - none
                  - bonferroni
                  - holm
                  - bh
                  description: How to adjust p-values for the number of rules tested. Adjusted rules carry `p_adjusted`.
              required:
              - dataset
              additionalProperties: false
            example:
              dataset: groceries
              kind: rules
              min_support: 0.01
              min_confidence: 0.5
      responses:
        '202':
          description: It is queued, and on disk.
          headers:
            Location:
              description: Its path.
              schema:
                type: string
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
              example:
                id: 6c66266d3bdb4729bdea8187e7bbad54
                dataset: groceries
                kind: rules
                parameters:
                  min_support: 0.01
                  min_confidence: 0.5
                status: queued
                progress: 0.0
                total: null
                error: null
                created_at: 2027-01-02T09:38:21.38705Z
                started_at: null
                finished_at: null
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    get:
      tags:
      - Jobs
      summary: List the jobs
      description: 'Example: `GET /v1/jobs`'
      operationId: list_jobs
      parameters:
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page, newest first.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Page_Job'
              example:
                data:
                - id: 6c66266d3bdb4729bdea8187e7bbad54
                  dataset: groceries
                  kind: rules
                  parameters:
                    min_support: 0.01
                    min_confidence: 0.5
                  status: succeeded
                  progress: 1.0
                  total: 56
                  error: null
                  created_at: 2027-01-02T09:38:21.38705Z
                  started_at: 2027-01-02T09:38:21.39201Z
                  finished_at: 2027-01-02T09:38:21.392043Z
                total: 1
                offset: 0
                limit: 100
                next: null
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}:
    get:
      tags:
      - Jobs
      summary: Look at a job, or wait for it
      description: 'Example: `GET /v1/jobs/{id}?wait=30`'
      operationId: get_job
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the job.
        schema:
          type: string
      - name: wait
        in: query
        description: Hold the answer up to this many seconds for the job to end.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 3600
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
              example:
                id: 6c66266d3bdb4729bdea8187e7bbad54
                dataset: groceries
                kind: rules
                parameters:
                  min_support: 0.01
                  min_confidence: 0.5
                status: succeeded
                progress: 1.0
                total: 56
                error: null
                created_at: 2027-01-02T09:38:21.38705Z
                started_at: 2027-01-02T09:38:21.39201Z
                finished_at: 2027-01-02T09:38:21.392043Z
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
    delete:
      tags:
      - Jobs
      summary: Delete a job
      description: |-
        One that has not ended is canceled first.

        Example: `DELETE /v1/jobs/{id}`
      operationId: delete_job
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the job.
        schema:
          type: string
      responses:
        '204':
          description: It is gone.
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}/results:
    get:
      tags:
      - Jobs
      summary: Read a job's results
      description: |-
        The job must have succeeded. Results that have left the cache are mined again.

        Example: `GET /v1/jobs/{id}/results?sort=lift&limit=1`
      operationId: get_job_results
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the job.
        schema:
          type: string
      - name: sort
        in: query
        description: '`count` (the default for itemsets), `support`, `length`, `value` or, for rules, any measure (`leverage` by default). Ties go to the higher count, then to fewer items, then to the names in byte order.'
        schema:
          type: string
          enum:
          - count
          - length
          - improvement
          - value
          - consequent_value
          - excess_value
          - support
          - confidence
          - lift
          - leverage
          - conviction
          - jaccard
          - cosine
          - kulczynski
          - imbalance
          - certainty
          - zhang
          - odds_ratio
          - phi
          - chi_squared
          - p_value
          - confidence_low
      - name: order
        in: query
        description: 'The direction of the `sort` key: `desc` by default, but `asc` for `p_value`.'
        schema:
          type: string
          enum:
          - desc
          - asc
      - name: measures
        in: query
        description: Show every measure of a rule, not only the usual five, and the values of a dataset that has them.
        schema:
          type: string
          enum:
          - all
      - name: format
        in: query
        description: '`json` (the default) is a page. The others stream the whole result, in any order unless `sort` is given. `xlsx` is always sorted, and `pmml` is for rules.'
        schema:
          type: string
          enum:
          - json
          - ndjson
          - csv
          - parquet
          - arrow
          - xlsx
          - fimi
          - pmml
      - name: limit
        in: query
        description: Rows on the page; 100 by default.
        schema:
          type: integer
          format: int64
          minimum: 1
          maximum: 10000
      - name: offset
        in: query
        description: Rows to skip before the page.
        schema:
          type: integer
          format: int64
          minimum: 0
          maximum: 9223372036854775807
      responses:
        '200':
          description: A page of itemsets or rules, or the whole result in another `format`.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/ResultPage'
              example:
                data:
                - antecedent:
                  - gin
                  consequent:
                  - tonic water
                  count: 62
                  antecedent_count: 82
                  consequent_count: 97
                  support: 0.018235294117647054
                  confidence: 0.7560975609756098
                  lift: 26.50238873522756
                  leverage: 0.017547231833910035
                  conviction: 3.983029411764706
                total: 56
                offset: 0
                limit: 1
                next: /v1/jobs/16e7b76db99e49189349424d5cad30b3/results?sort=lift&limit=1&offset=1
                transactions: 3400
                min_count: 34
                most_frequent: null
                defaults: {}
                notes: []
            application/x-ndjson: {}
            text/csv: {}
            application/vnd.apache.parquet: {}
            application/vnd.apache.arrow.stream: {}
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: {}
            text/plain: {}
            application/xml: {}
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /v1/jobs/{id}/cancel:
    post:
      tags:
      - Jobs
      summary: Cancel a job
      description: |-
        One that has ended stays as it is.

        Example: `POST /v1/jobs/{id}/cancel`
      operationId: cancel_job
      parameters:
      - name: id
        in: path
        required: true
        description: The id of the job.
        schema:
          type: string
      responses:
        '200':
          description: The job.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Job'
              example:
                id: 6c66266d3bdb4729bdea8187e7bbad54
                dataset: groceries
                kind: rules
                parameters:
                  min_support: 0.01
                  min_confidence: 0.5
                status: succeeded
                progress: 1.0
                total: 56
                error: null
                created_at: 2027-01-02T09:38:21.38705Z
                started_at: 2027-01-02T09:38:21.39201Z
                finished_at: 2027-01-02T09:38:21.392043Z
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /metrics:
    get:
      tags:
      - Service
      summary: Read the metrics
      description: 'Example: `GET /metrics`'
      operationId: get_metrics
      parameters: []
      responses:
        '200':
          description: Prometheus text.
          content:
            text/plain:
              example: |
                # TYPE basketry_datasets gauge
                basketry_datasets 1
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
  /health:
    get:
      tags:
      - Service
      summary: Check that the service is alive
      description: 'Example: `GET /health`'
      operationId: get_health
      parameters: []
      responses:
        '200':
          description: It is.
          content:
            application/json:
              schema:
                $ref: '#/components/schemas/Health'
              example:
                status: ok
                version: 0.1.0
        4XX:
          $ref: '#/components/responses/Problem'
        5XX:
          $ref: '#/components/responses/Problem'
      security:
      - {}
components:
  securitySchemes:
    key:
      type: http
      scheme: bearer
  responses:
    Problem:
      description: What went wrong, and what to do instead.
      content:
        application/problem+json:
          schema:
            $ref: '#/components/schemas/Problem'
          example:
            type: urn:basketry:problem:invalid_parameter
            title: Invalid parameter
            status: 400
            detail: '`min_suport` is not a parameter here'
            code: invalid_parameter
            hint: Did you mean `min_support`?
  schemas:
    AcceptedPart:
      type: object
      properties:
        part:
          type: string
        transactions:
          type: integer
          format: uint
          minimum: 0
          description: Those that another part replaces are counted too.
        time:
          anyOf:
          - $ref: '#/components/schemas/Period'
          - type: 'null'
          description: Null if none of its transactions has a time.
        created_at:
          type: string
          description: When it was last sent.
          format: date-time
        version:
          type: integer
          format: uint64
          minimum: 0
          description: The dataset's new version.
        read_as:
          $ref: '#/components/schemas/ReadAs'
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
          description: Everything that was dropped, merged or guessed in this part.
      required:
      - part
      - transactions
      - time
      - created_at
      - version
      - read_as
      - notes
      description: A part that was just stored, and how it was read.
    Code:
      type: string
      enum:
      - invalid_parameter
      - unauthorized
      - forbidden
      - not_found
      - method_not_allowed
      - already_exists
      - duplicate_transactions
      - no_results
      - stale_version
      - canceled
      - too_large
      - unreadable_data
      - ambiguous_data
      - empty_dataset
      - unknown_item
      - time_limit
      - too_many_results
      - internal
      - busy
      - storage_full
      description: What went wrong, in a form that programs can match on.
    Column:
      type: object
      properties:
        name:
          type: string
        role:
          $ref: '#/components/schemas/Role'
        values:
          type: array
          items:
            type: string
          description: The first 100 values, in byte order, of an `attribute` or a `field`; otherwise empty.
        distinct:
          type:
          - integer
          - 'null'
          format: uint
          minimum: 0
          description: How many values it has in all; null for other roles.
      required:
      - name
      - role
      - values
      - distinct
      description: A column of the data, and what it was read as.
    Counts:
      type: object
      properties:
        total:
          type: integer
          format: uint128
          minimum: 0
          description: Exact, even past 2^64.
        by_length:
          type: object
          additionalProperties: false
          patternProperties:
            ^\d+$:
              type: integer
              format: uint128
              minimum: 0
          description: The total for each number of items.
        transactions:
          type: integer
          format: uint32
          minimum: 0
          description: How many transactions count.
        min_count:
          type: integer
          format: uint32
          minimum: 0
          description: The threshold as a count.
      required:
      - total
      - by_length
      - transactions
      - min_count
      description: How many results there are.
    Dataset:
      type: object
      properties:
        id:
          type: string
        version:
          type: integer
          format: uint64
          minimum: 0
          description: New with each upload, and with each change of parts or products.
        transactions:
          type: integer
          format: uint
          minimum: 0
        items:
          type: integer
          format: uint
          minimum: 0
          description: Distinct items.
        occurrences:
          type: integer
          format: uint
          minimum: 0
          description: The sum of the transactions' lengths.
        time:
          anyOf:
          - $ref: '#/components/schemas/Period'
          - type: 'null'
          description: Null if no transaction has a time.
        value:
          type:
          - number
          - 'null'
          description: The sum over its items; null if the data has no values.
        levels:
          type: array
          items:
            $ref: '#/components/schemas/LevelSize'
          description: What `level` may name. The column of items comes first, if there is one.
        parts:
          type: integer
          format: uint
          minimum: 0
          description: How many parts it has.
        products:
          anyOf:
          - $ref: '#/components/schemas/Products'
          - type: 'null'
          description: Null if it has no table of products.
        created_at:
          type: string
          format: date-time
        read_as:
          $ref: '#/components/schemas/ReadAs'
        columns:
          type: array
          items:
            $ref: '#/components/schemas/Column'
          description: The first 1,000 columns.
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
          description: Everything that was dropped, merged or guessed.
        preview:
          type: array
          items:
            $ref: '#/components/schemas/Preview'
          description: The first 10 transactions.
      required:
      - id
      - version
      - transactions
      - items
      - occurrences
      - time
      - value
      - levels
      - parts
      - products
      - created_at
      - read_as
      - columns
      - notes
      - preview
      description: How the data was read. Its size is bounded, whatever the data's.
    DateOrder:
      type: string
      enum:
      - dmy
      - mdy
      description: Whether a date like `3/4/2011` has the day or the month first.
    DecimalMark:
      type: string
      enum:
      - point
      - comma
      description: What comes before the cents.
    Defaults:
      type: object
      description: The parameters that were filled in for want of a threshold. Sending them too gives the same rows.
      additionalProperties:
        type:
        - number
        - array
        items:
          type: string
    Difference:
      type: object
      anyOf:
      - type: object
        properties:
          antecedent:
            type: array
            items:
              type: string
          consequent:
            type: array
            items:
              type: string
        required:
        - antecedent
        - consequent
      - type: object
        properties:
          items:
            type: array
            items:
              type: string
        required:
        - items
      description: A rule or an itemset, counted in two sets of transactions.
      properties:
        a:
          $ref: '#/components/schemas/SetFigures'
        b:
          $ref: '#/components/schemas/SetFigures'
        z:
          type: number
          format: double
          description: |-
            How many standard errors the sets are apart, positive where `a` is higher: in support for an itemset, and in
            the log odds ratio for a rule.
        p_value:
          type: number
          format: double
          description: Two-sided.
        p_adjusted:
          type: number
          format: double
          description: Adjusted over all rows, by Benjamini and Hochberg.
      required:
      - a
      - b
      - z
      - p_value
      - p_adjusted
    DifferencePage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Difference'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
        transactions_a:
          type: integer
          format: uint32
          minimum: 0
        transactions_b:
          type: integer
          format: uint32
          minimum: 0
        min_count:
          type: integer
          format: uint32
          minimum: 0
          description: The threshold as a count, in the two sets together.
        defaults:
          $ref: '#/components/schemas/Defaults'
      required:
      - data
      - total
      - offset
      - limit
      - next
      - transactions_a
      - transactions_b
      - min_count
      - defaults
      description: A page, with what holds for the whole list.
    Evaluation:
      type: object
      properties:
        antecedent:
          type: array
          items:
            type: string
          description: Item names, in byte order.
        consequent:
          type: array
          items:
            type: string
          description: Item names, in byte order.
        count:
          type: integer
          description: Transactions that hold both sides.
        antecedent_count:
          type: integer
          description: Transactions that hold the antecedent.
        consequent_count:
          type: integer
          description: Transactions that hold the consequent.
        support:
          type:
          - number
          - 'null'
          description: The share of transactions that hold both sides.
        confidence:
          type:
          - number
          - 'null'
          description: The share of transactions with the antecedent that also hold the consequent.
        lift:
          type:
          - number
          - 'null'
          description: The count over what independence predicts.
        leverage:
          type:
          - number
          - 'null'
          description: The support minus what independence predicts.
        conviction:
          type:
          - number
          - 'null'
          description: How much more often the rule would fail under independence; null if it never fails.
        jaccard:
          type:
          - number
          - 'null'
          description: The share of transactions with either side that hold both.
        cosine:
          type:
          - number
          - 'null'
          description: The geometric mean of the confidences in the two directions.
        kulczynski:
          type:
          - number
          - 'null'
          description: The mean of the confidences in the two directions.
        imbalance:
          type:
          - number
          - 'null'
          description: How unequal the counts of the two sides are, from 0 to 1.
        certainty:
          type:
          - number
          - 'null'
          description: The share of the way from the consequent's support to 1 that the confidence covers.
        zhang:
          type:
          - number
          - 'null'
          description: Zhang's measure, from -1 (never together) to 1.
        odds_ratio:
          type:
          - number
          - 'null'
          description: The odds of the consequent with the antecedent, over its odds without.
        phi:
          type:
          - number
          - 'null'
          description: The correlation of the two sides, from -1 to 1.
        chi_squared:
          type:
          - number
          - 'null'
          description: Pearson's statistic, without Yates's correction.
        p_value:
          type:
          - number
          - 'null'
          description: Fisher's one-sided exact test, unadjusted.
        confidence_low:
          type:
          - number
          - 'null'
          description: The lower end of Wilson's two-sided 95% interval for the confidence.
        improvement:
          type:
          - number
          - 'null'
          description: The confidence minus the highest of any proper subset of the antecedent, the empty one included.
        p_adjusted:
          type:
          - number
          - 'null'
          description: Fisher's p after `adjust`, when that is given.
        value:
          type:
          - number
          - 'null'
          description: The sum of its items' values, over the transactions that hold both sides.
        consequent_value:
          type:
          - number
          - 'null'
          description: The part of `value` that is the consequent's.
        excess_value:
          type:
          - number
          - 'null'
          description: What the consequent brings in beside the antecedent, beyond chance.
        transactions:
          type: integer
          format: uint32
          minimum: 0
          description: Transactions that count.
        segments:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/Segment'
          description: 'With `by`: one for each value that these transactions have, in byte order.'
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - antecedent
      - consequent
      - count
      - antecedent_count
      - consequent_count
      - support
      - confidence
      - lift
      - leverage
      - conviction
      - transactions
      - notes
      description: One rule, with every measure.
    Health:
      type: object
      properties:
        status:
          type: string
        version:
          type: string
          description: The version of Basketry.
      required:
      - status
      - version
    HitRates:
      type: object
      properties:
        hit_rate:
          type:
          - number
          - 'null'
          format: double
          description: The share of the tested carts whose hidden item was recommended. All shares are null if none was tested.
        popular_hit_rate:
          type:
          - number
          - 'null'
          format: double
          description: The same, when the most frequent items are offered instead.
        coverage:
          type:
          - number
          - 'null'
          format: double
          description: 'The share of the tested carts that got more than popular items: a recommendation with a reason.'
        trained_on:
          type: integer
          format: uint32
          minimum: 0
          description: Transactions that were learnt from.
        tested:
          type: integer
          format: uint32
          minimum: 0
          description: Held-out transactions of two items or more, or a fixed sample of 10,000 of them.
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - hit_rate
      - popular_hit_rate
      - coverage
      - trained_on
      - tested
      - notes
    Insight:
      type: object
      properties:
        antecedent:
          type: array
          items:
            type: string
          description: Item names, in byte order.
        consequent:
          type: array
          items:
            type: string
          description: Item names, in byte order.
        count:
          type: integer
          description: Transactions that hold both sides.
        antecedent_count:
          type: integer
          description: Transactions that hold the antecedent.
        consequent_count:
          type: integer
          description: Transactions that hold the consequent.
        support:
          type:
          - number
          - 'null'
          description: The share of transactions that hold both sides.
        confidence:
          type:
          - number
          - 'null'
          description: The share of transactions with the antecedent that also hold the consequent.
        lift:
          type:
          - number
          - 'null'
          description: The count over what independence predicts.
        leverage:
          type:
          - number
          - 'null'
          description: The support minus what independence predicts.
        conviction:
          type:
          - number
          - 'null'
          description: How much more often the rule would fail under independence; null if it never fails.
        jaccard:
          type:
          - number
          - 'null'
          description: The share of transactions with either side that hold both.
        cosine:
          type:
          - number
          - 'null'
          description: The geometric mean of the confidences in the two directions.
        kulczynski:
          type:
          - number
          - 'null'
          description: The mean of the confidences in the two directions.
        imbalance:
          type:
          - number
          - 'null'
          description: How unequal the counts of the two sides are, from 0 to 1.
        certainty:
          type:
          - number
          - 'null'
          description: The share of the way from the consequent's support to 1 that the confidence covers.
        zhang:
          type:
          - number
          - 'null'
          description: Zhang's measure, from -1 (never together) to 1.
        odds_ratio:
          type:
          - number
          - 'null'
          description: The odds of the consequent with the antecedent, over its odds without.
        phi:
          type:
          - number
          - 'null'
          description: The correlation of the two sides, from -1 to 1.
        chi_squared:
          type:
          - number
          - 'null'
          description: Pearson's statistic, without Yates's correction.
        p_value:
          type:
          - number
          - 'null'
          description: Fisher's one-sided exact test, unadjusted.
        confidence_low:
          type:
          - number
          - 'null'
          description: The lower end of Wilson's two-sided 95% interval for the confidence.
        improvement:
          type:
          - number
          - 'null'
          description: The confidence minus the highest of any proper subset of the antecedent, the empty one included.
        p_adjusted:
          type:
          - number
          - 'null'
          description: Fisher's p after `adjust`, when that is given.
        value:
          type:
          - number
          - 'null'
          description: The sum of its items' values, over the transactions that hold both sides.
        consequent_value:
          type:
          - number
          - 'null'
          description: The part of `value` that is the consequent's.
        excess_value:
          type:
          - number
          - 'null'
          description: What the consequent brings in beside the antecedent, beyond chance.
        expected_count:
          type: number
          format: double
          description: |-
            The count that chance would give in baskets of these sizes; for a longer antecedent, the
            count that the best rule with one item less predicts.
      required:
      - antecedent
      - consequent
      - count
      - antecedent_count
      - consequent_count
      - support
      - confidence
      - lift
      - leverage
      - conviction
      - expected_count
      description: 'An association rule: transactions that hold the antecedent tend to hold the consequent.'
    InsightPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Insight'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
        transactions:
          type: integer
          format: uint32
          minimum: 0
          description: Transactions that count.
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - data
      - total
      - offset
      - limit
      - next
      - transactions
      - notes
      description: A page, with what holds for the whole list.
    ItemCount:
      type: object
      properties:
        item:
          type: string
        count:
          type: integer
          format: uint32
          minimum: 0
          description: Transactions that hold it.
        support:
          type: number
          format: double
          description: Their share of all that count.
        value:
          type:
          - number
          - 'null'
          description: The sum of its values, when the dataset has them.
      required:
      - item
      - count
      - support
    Itemset:
      type: object
      properties:
        items:
          type: array
          items:
            type: string
          description: Item names, in byte order.
        count:
          type: integer
          format: uint32
          minimum: 0
          description: Transactions that hold all of the items.
        support:
          type: number
          format: double
          description: The count as a share of all transactions.
        value:
          type:
          - number
          - 'null'
          description: The sum of its items' values, over the transactions that hold all of them.
      required:
      - items
      - count
      - support
      description: Items that occur together.
    ItemsetPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Itemset'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
        transactions:
          type: integer
          format: uint32
          minimum: 0
          description: How many transactions count.
        min_count:
          type: integer
          format: uint32
          minimum: 0
          description: The threshold as a count or, if there was none, the count that `most_frequent` ended on.
        most_frequent:
          type:
          - integer
          - 'null'
          format: uint
          minimum: 0
        defaults:
          $ref: '#/components/schemas/Defaults'
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - data
      - total
      - offset
      - limit
      - next
      - transactions
      - min_count
      - most_frequent
      - defaults
      - notes
      description: A page, with what holds for the whole list.
    Job:
      type: object
      properties:
        id:
          type: string
        dataset:
          type: string
        kind:
          $ref: '#/components/schemas/Kind'
        parameters:
          type: object
          additionalProperties: true
          description: The mining parameters, as they were written.
        status:
          $ref: '#/components/schemas/Status'
        progress:
          type: number
          format: double
          description: From 0 to 1.
        total:
          type:
          - integer
          - 'null'
          format: uint
          minimum: 0
          description: The number of results, once it has succeeded.
        error:
          anyOf:
          - $ref: '#/components/schemas/Problem'
          - type: 'null'
          description: Why it failed.
        created_at:
          type: string
          format: date-time
        started_at:
          type:
          - string
          - 'null'
          format: date-time
        finished_at:
          type:
          - string
          - 'null'
          format: date-time
      required:
      - id
      - dataset
      - kind
      - parameters
      - status
      - progress
      - total
      - error
      - created_at
      - started_at
      - finished_at
    Kind:
      type: string
      enum:
      - frequent
      - closed
      - maximal
      - generator
      - rules
      description: What to mine.
    Layout:
      type: string
      enum:
      - baskets
      - lines
      - onehot
      - table
      description: What one row of the data is.
    LengthCount:
      type: object
      properties:
        length:
          type: integer
          format: uint
          minimum: 0
          description: A number of items.
        count:
          type: integer
          format: uint32
          minimum: 0
          description: Transactions that hold that many.
      required:
      - length
      - count
    Lengths:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/LengthCount'
          description: Each length that occurs, in ascending order.
      required:
      - data
    LevelSize:
      type: object
      properties:
        name:
          type: string
        distinct:
          type: integer
          format: uint
          minimum: 0
          description: How many values it has.
      required:
      - name
      - distinct
    Measures:
      type: object
      properties:
        count:
          type: integer
          description: Transactions that hold both sides.
        antecedent_count:
          type: integer
          description: Transactions that hold the antecedent.
        consequent_count:
          type: integer
          description: Transactions that hold the consequent.
        support:
          type:
          - number
          - 'null'
          description: The share of transactions that hold both sides.
        confidence:
          type:
          - number
          - 'null'
          description: The share of transactions with the antecedent that also hold the consequent.
        lift:
          type:
          - number
          - 'null'
          description: The count over what independence predicts.
        leverage:
          type:
          - number
          - 'null'
          description: The support minus what independence predicts.
        conviction:
          type:
          - number
          - 'null'
          description: How much more often the rule would fail under independence; null if it never fails.
        jaccard:
          type:
          - number
          - 'null'
          description: The share of transactions with either side that hold both.
        cosine:
          type:
          - number
          - 'null'
          description: The geometric mean of the confidences in the two directions.
        kulczynski:
          type:
          - number
          - 'null'
          description: The mean of the confidences in the two directions.
        imbalance:
          type:
          - number
          - 'null'
          description: How unequal the counts of the two sides are, from 0 to 1.
        certainty:
          type:
          - number
          - 'null'
          description: The share of the way from the consequent's support to 1 that the confidence covers.
        zhang:
          type:
          - number
          - 'null'
          description: Zhang's measure, from -1 (never together) to 1.
        odds_ratio:
          type:
          - number
          - 'null'
          description: The odds of the consequent with the antecedent, over its odds without.
        phi:
          type:
          - number
          - 'null'
          description: The correlation of the two sides, from -1 to 1.
        chi_squared:
          type:
          - number
          - 'null'
          description: Pearson's statistic, without Yates's correction.
        p_value:
          type:
          - number
          - 'null'
          description: Fisher's one-sided exact test, unadjusted.
        confidence_low:
          type:
          - number
          - 'null'
          description: The lower end of Wilson's two-sided 95% interval for the confidence.
        improvement:
          type:
          - number
          - 'null'
          description: The confidence minus the highest of any proper subset of the antecedent, the empty one included.
        p_adjusted:
          type:
          - number
          - 'null'
          description: Fisher's p after `adjust`, when that is given.
        value:
          type:
          - number
          - 'null'
          description: The sum of its items' values, over the transactions that hold both sides.
        consequent_value:
          type:
          - number
          - 'null'
          description: The part of `value` that is the consequent's.
        excess_value:
          type:
          - number
          - 'null'
          description: What the consequent brings in beside the antecedent, beyond chance.
      required:
      - count
      - antecedent_count
      - consequent_count
      - support
      - confidence
      - lift
      - leverage
      - conviction
    Note:
      type: object
      properties:
        code:
          type: string
        message:
          type: string
        sheets:
          type: array
          items:
            type: string
          description: 'With `other_sheets`: their names.'
        suggested_min_count:
          type:
          - integer
          - 'null'
          format: uint32
          minimum: 0
          description: 'With `no_results`: the `min_count` at which the first results come, if one was found.'
      required:
      - code
      - message
      description: 'Something that a user should know about an answer: what was guessed, dropped or assumed.'
    Page_Dataset:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Dataset'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
      required:
      - data
      - total
      - offset
      - limit
      - next
    Page_ItemCount:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/ItemCount'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
      required:
      - data
      - total
      - offset
      - limit
      - next
    Page_Job:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Job'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
      required:
      - data
      - total
      - offset
      - limit
      - next
    Page_Part:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Part'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
      required:
      - data
      - total
      - offset
      - limit
      - next
    Page_Transaction:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Transaction'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
      required:
      - data
      - total
      - offset
      - limit
      - next
    Part:
      type: object
      properties:
        part:
          type: string
        transactions:
          type: integer
          format: uint
          minimum: 0
          description: Those that another part replaces are counted too.
        time:
          anyOf:
          - $ref: '#/components/schemas/Period'
          - type: 'null'
          description: Null if none of its transactions has a time.
        created_at:
          type: string
          description: When it was last sent.
          format: date-time
      required:
      - part
      - transactions
      - time
      - created_at
    Period:
      type: object
      properties:
        from:
          type: string
          description: A time of no zone, like `2011-12-09T12:50:00`.
        to:
          type: string
          description: A time of no zone, like `2011-12-09T12:50:00`.
        undated:
          type: integer
          format: uint
          minimum: 0
          description: Transactions with no time.
      required:
      - from
      - to
      - undated
      description: The times of the oldest and the newest transaction.
    Preview:
      type: object
      properties:
        id:
          type: string
        items:
          type: array
          items:
            type: string
          description: Its first 100 items, in byte order.
        length:
          type: integer
          format: uint
          minimum: 0
          description: How many items it has in all.
      required:
      - id
      - items
      - length
      description: One of the first transactions.
    Problem:
      type: object
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
          format: uint16
          minimum: 0
          maximum: 65535
        detail:
          type: string
          description: Names the parameter, line or column at fault.
        code:
          $ref: '#/components/schemas/Code'
        hint:
          type:
          - string
          - 'null'
          description: What to do instead.
        readings:
          type: array
          items:
            type: string
          description: 'With `ambiguous_data`: the ways to read the upload, each as a query string to add.'
        baskets:
          type: array
          items:
            type: string
          description: 'With `readings`: what a basket is in each of them, in words.'
        upload:
          type:
          - string
          - 'null'
          description: 'With `not_found`, if what is missing is a kept upload: its id.'
        near:
          type: array
          items:
            type: string
          description: 'With `unknown_item`: names like the one that was given, best first.'
        suggested_min_count:
          type:
          - integer
          - 'null'
          format: uint32
          minimum: 0
          description: 'With `too_many_results`: a `min_count` that fits, or null if none was found.'
      required:
      - type
      - title
      - status
      - detail
      - code
      - hint
      description: A problem document (RFC 9457).
    Products:
      type: object
      properties:
        listed:
          type: integer
          format: uint
          minimum: 0
          description: The products that it lists, sold or not.
        key_column:
          type: string
        name_column:
          type:
          - string
          - 'null'
      required:
      - listed
      - key_column
      - name_column
      description: How a table of products was read.
    PublicRecommendation:
      type: object
      properties:
        item:
          type: string
        score:
          type: number
          format: double
      required:
      - item
      - score
    PublicRecommendations:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/PublicRecommendation'
          description: Best first.
      required:
      - data
      description: All that a caller with no key sees of a public dataset.
    ReadAs:
      type: object
      properties:
        layout:
          anyOf:
          - $ref: '#/components/schemas/Layout'
          - type: 'null'
          default: null
        delimiter:
          type:
          - string
          - 'null'
          default: null
        header:
          type:
          - boolean
          - 'null'
          default: null
        skip_rows:
          type:
          - integer
          - 'null'
          format: uint
          minimum: 0
          default: null
        encoding:
          type:
          - string
          - 'null'
          default: null
        sheet:
          type:
          - string
          - 'null'
          default: null
        transaction_column:
          type: array
          items:
            type: string
          default: []
        item_column:
          type:
          - string
          - 'null'
          default: null
        item_separator:
          type:
          - string
          - 'null'
          default: null
        quantity_column:
          type:
          - string
          - 'null'
          default: null
        code_column:
          type:
          - string
          - 'null'
          default: null
        level_column:
          type: array
          items:
            type: string
          default: []
        value_column:
          type:
          - string
          - 'null'
          default: null
        price_column:
          type:
          - string
          - 'null'
          default: null
        decimal_mark:
          anyOf:
          - $ref: '#/components/schemas/DecimalMark'
          - type: 'null'
          default: null
        time_column:
          type: array
          items:
            type: string
          default: []
        date_order:
          anyOf:
          - $ref: '#/components/schemas/DateOrder'
          - type: 'null'
          default: null
        fill_down:
          type:
          - boolean
          - 'null'
          default: null
        repeat_column:
          type:
          - string
          - 'null'
          default: null
        attribute_column:
          type: array
          items:
            type: string
          default: []
        ignore_column:
          type: array
          items:
            type: string
          default: []
        keep_column:
          type: array
          items:
            type: string
          default: []
        split_column:
          type: array
          items:
            type: string
          default: []
        mark:
          type: array
          items:
            type: string
          default: []
        drop:
          type: array
          items:
            type: string
          default: []
        missing:
          type: array
          items:
            type: string
          default: []
        bins:
          type: array
          items:
            type: string
          default: []
        fold_case:
          type:
          - boolean
          - 'null'
          default: null
      required:
      - layout
      - delimiter
      - header
      - skip_rows
      - encoding
      - sheet
      - transaction_column
      - item_column
      - item_separator
      - quantity_column
      - code_column
      - level_column
      - value_column
      - price_column
      - decimal_mark
      - time_column
      - date_order
      - fill_down
      - repeat_column
      - attribute_column
      - ignore_column
      - keep_column
      - split_column
      - mark
      - drop
      - missing
      - bins
      - fold_case
      description: |-
        How to read data. In a dataset's `read_as` these are the parameters as used, and sending back
        those that are not null repeats the reading.
    Recommendation:
      type: object
      properties:
        item:
          type: string
        score:
          type: number
          format: double
          description: 'From 0 to 1: roughly the chance that this is the next item in the cart.'
        because:
          anyOf:
          - $ref: '#/components/schemas/Rule'
          - type: 'null'
          description: Of the rules with a lift above 1, the one that adds most to the score. It is null if none adds anything.
      required:
      - item
      - score
      - because
    Recommendations:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Recommendation'
          description: Best first.
        unknown_items:
          type: array
          items:
            type: string
          description: Items of the cart that the dataset lacks, and that were ignored.
      required:
      - data
      - unknown_items
    RecommendationsAnswer:
      anyOf:
      - $ref: '#/components/schemas/Recommendations'
      - $ref: '#/components/schemas/PublicRecommendations'
      description: The first with a key, and the second for a public dataset without one.
    RelatedItem:
      type: object
      properties:
        item:
          type: string
        rank:
          type: integer
          format: uint32
          minimum: 0
          description: The place of `related` among this item's rows, from 1.
        related:
          type: string
        score:
          type: number
          format: double
          description: 'From 0 to 1: roughly the chance that `related` is the next item in a cart of `item`.'
        count:
          type: integer
          format: uint32
          minimum: 0
          description: Transactions that hold both.
        confidence:
          type: number
          format: double
          description: Their share of those that hold `item`.
        lift:
          type: number
          format: double
          description: The confidence over the support of `related`. It is above 1.
      required:
      - item
      - rank
      - related
      - score
      - count
      - confidence
      - lift
    RelatedItemPage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/RelatedItem'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - data
      - total
      - offset
      - limit
      - next
      - notes
      description: A page, with what holds for the whole list.
    ResultPage:
      anyOf:
      - $ref: '#/components/schemas/ItemsetPage'
      - $ref: '#/components/schemas/RulePage'
      description: A page of itemsets or of rules.
    Role:
      oneOf:
      - type: string
        enum:
        - quantity
        - ignored
      - type: string
        const: transaction
        description: Transaction ids.
      - type: string
        const: item
        description: Items, the marks of one item, or a table's column with several values in a cell.
      - type: string
        const: field
        description: A table's column, whose items are `column=value`. It serves `where`, `by` and `target`.
      - type: string
        const: repeat
        description: How many transactions the row stands for.
      - type: string
        const: attribute
        description: It describes the transaction, and serves `where` and `by`.
      - type: string
        const: time
        description: When the transaction happened.
      - type: string
        const: value
        description: An order line's revenue or margin.
      - type: string
        const: price
        description: An order line's unit price.
      - type: string
        const: code
        description: It identifies the product.
      - type: string
        const: level
        description: It describes the product, and serves `level`, `across`, `where` and `exclude`.
      description: What a column is for.
    Rule:
      type: object
      properties:
        antecedent:
          type: array
          items:
            type: string
          description: Item names, in byte order.
        consequent:
          type: array
          items:
            type: string
          description: Item names, in byte order.
        count:
          type: integer
          description: Transactions that hold both sides.
        antecedent_count:
          type: integer
          description: Transactions that hold the antecedent.
        consequent_count:
          type: integer
          description: Transactions that hold the consequent.
        support:
          type:
          - number
          - 'null'
          description: The share of transactions that hold both sides.
        confidence:
          type:
          - number
          - 'null'
          description: The share of transactions with the antecedent that also hold the consequent.
        lift:
          type:
          - number
          - 'null'
          description: The count over what independence predicts.
        leverage:
          type:
          - number
          - 'null'
          description: The support minus what independence predicts.
        conviction:
          type:
          - number
          - 'null'
          description: How much more often the rule would fail under independence; null if it never fails.
        jaccard:
          type:
          - number
          - 'null'
          description: The share of transactions with either side that hold both.
        cosine:
          type:
          - number
          - 'null'
          description: The geometric mean of the confidences in the two directions.
        kulczynski:
          type:
          - number
          - 'null'
          description: The mean of the confidences in the two directions.
        imbalance:
          type:
          - number
          - 'null'
          description: How unequal the counts of the two sides are, from 0 to 1.
        certainty:
          type:
          - number
          - 'null'
          description: The share of the way from the consequent's support to 1 that the confidence covers.
        zhang:
          type:
          - number
          - 'null'
          description: Zhang's measure, from -1 (never together) to 1.
        odds_ratio:
          type:
          - number
          - 'null'
          description: The odds of the consequent with the antecedent, over its odds without.
        phi:
          type:
          - number
          - 'null'
          description: The correlation of the two sides, from -1 to 1.
        chi_squared:
          type:
          - number
          - 'null'
          description: Pearson's statistic, without Yates's correction.
        p_value:
          type:
          - number
          - 'null'
          description: Fisher's one-sided exact test, unadjusted.
        confidence_low:
          type:
          - number
          - 'null'
          description: The lower end of Wilson's two-sided 95% interval for the confidence.
        improvement:
          type:
          - number
          - 'null'
          description: The confidence minus the highest of any proper subset of the antecedent, the empty one included.
        p_adjusted:
          type:
          - number
          - 'null'
          description: Fisher's p after `adjust`, when that is given.
        value:
          type:
          - number
          - 'null'
          description: The sum of its items' values, over the transactions that hold both sides.
        consequent_value:
          type:
          - number
          - 'null'
          description: The part of `value` that is the consequent's.
        excess_value:
          type:
          - number
          - 'null'
          description: What the consequent brings in beside the antecedent, beyond chance.
      required:
      - antecedent
      - consequent
      - count
      - antecedent_count
      - consequent_count
      - support
      - confidence
      - lift
      - leverage
      - conviction
      description: 'An association rule: transactions that hold the antecedent tend to hold the consequent.'
    RulePage:
      type: object
      properties:
        data:
          type: array
          items:
            $ref: '#/components/schemas/Rule'
        total:
          type: integer
          format: uint
          minimum: 0
          description: Rows in the whole list.
        offset:
          type: integer
          format: uint
          minimum: 0
        limit:
          type: integer
          format: uint
          minimum: 0
        next:
          type:
          - string
          - 'null'
          description: The path of the next page, or null on the last.
        transactions:
          type: integer
          format: uint32
          minimum: 0
          description: How many transactions count.
        min_count:
          type: integer
          format: uint32
          minimum: 0
          description: The threshold as a count or, if there was none, the count that `most_frequent` ended on.
        most_frequent:
          type:
          - integer
          - 'null'
          format: uint
          minimum: 0
        defaults:
          $ref: '#/components/schemas/Defaults'
        notes:
          type: array
          items:
            $ref: '#/components/schemas/Note'
      required:
      - data
      - total
      - offset
      - limit
      - next
      - transactions
      - min_count
      - most_frequent
      - defaults
      - notes
      description: A page, with what holds for the whole list.
    Segment:
      type: object
      properties:
        segment:
          type: string
        transactions:
          type: integer
          format: uint32
          minimum: 0
        count:
          type: integer
          description: Transactions that hold both sides.
        antecedent_count:
          type: integer
          description: Transactions that hold the antecedent.
        consequent_count:
          type: integer
          description: Transactions that hold the consequent.
        support:
          type:
          - number
          - 'null'
          description: The share of transactions that hold both sides.
        confidence:
          type:
          - number
          - 'null'
          description: The share of transactions with the antecedent that also hold the consequent.
        lift:
          type:
          - number
          - 'null'
          description: The count over what independence predicts.
        leverage:
          type:
          - number
          - 'null'
          description: The support minus what independence predicts.
        conviction:
          type:
          - number
          - 'null'
          description: How much more often the rule would fail under independence; null if it never fails.
        jaccard:
          type:
          - number
          - 'null'
          description: The share of transactions with either side that hold both.
        cosine:
          type:
          - number
          - 'null'
          description: The geometric mean of the confidences in the two directions.
        kulczynski:
          type:
          - number
          - 'null'
          description: The mean of the confidences in the two directions.
        imbalance:
          type:
          - number
          - 'null'
          description: How unequal the counts of the two sides are, from 0 to 1.
        certainty:
          type:
          - number
          - 'null'
          description: The share of the way from the consequent's support to 1 that the confidence covers.
        zhang:
          type:
          - number
          - 'null'
          description: Zhang's measure, from -1 (never together) to 1.
        odds_ratio:
          type:
          - number
          - 'null'
          description: The odds of the consequent with the antecedent, over its odds without.
        phi:
          type:
          - number
          - 'null'
          description: The correlation of the two sides, from -1 to 1.
        chi_squared:
          type:
          - number
          - 'null'
          description: Pearson's statistic, without Yates's correction.
        p_value:
          type:
          - number
          - 'null'
          description: Fisher's one-sided exact test, unadjusted.
        confidence_low:
          type:
          - number
          - 'null'
          description: The lower end of Wilson's two-sided 95% interval for the confidence.
        improvement:
          type:
          - number
          - 'null'
          description: The confidence minus the highest of any proper subset of the antecedent, the empty one included.
        p_adjusted:
          type:
          - number
          - 'null'
          description: Fisher's p after `adjust`, when that is given.
        value:
          type:
          - number
          - 'null'
          description: The sum of its items' values, over the transactions that hold both sides.
        consequent_value:
          type:
          - number
          - 'null'
          description: The part of `value` that is the consequent's.
        excess_value:
          type:
          - number
          - 'null'
          description: What the consequent brings in beside the antecedent, beyond chance.
      required:
      - segment
      - transactions
      - count
      - antecedent_count
      - consequent_count
      - support
      - confidence
      - lift
      - leverage
      - conviction
      description: The rule within the transactions that have one value.
    SegmentTotal:
      type: object
      properties:
        segment:
          type: string
        transactions:
          type: integer
          format: uint32
          minimum: 0
        value:
          type:
          - number
          - 'null'
          description: The sum of their items' values, or null if the dataset has none.
      required:
      - segment
      - transactions
      - value
    SetFigures:
      anyOf:
      - $ref: '#/components/schemas/Measures'
      - type: object
        properties:
          count:
            type: integer
            format: uint32
            minimum: 0
          support:
            type: number
            format: double
        required:
        - count
        - support
      description: The exact counts and measures in one set.
    Status:
      type: string
      enum:
      - queued
      - running
      - succeeded
      - failed
      - canceled
    Totals:
      type: object
      properties:
        transactions:
          type: integer
          format: uint32
          minimum: 0
        value:
          type:
          - number
          - 'null'
          description: The sum of their items' values, or null if the dataset has none.
        segments:
          type:
          - array
          - 'null'
          items:
            $ref: '#/components/schemas/SegmentTotal'
          description: 'With `by`: one for each value that these transactions have, in byte order. One with no value is in none.'
      required:
      - transactions
      - value
    Transaction:
      type: object
      properties:
        id:
          type: string
          description: Its id in the data, or else its position from 1.
        items:
          type: array
          items:
            type: string
          description: In byte order.
      required:
      - id
      - items
    Upload:
      type: object
      properties:
        id:
          type: string
          description: What `upload` takes.
        bytes:
          type: integer
          format: uint64
          minimum: 0
      required:
      - id
      - bytes
