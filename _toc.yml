format: jb-book
root: book/welcome
parts:
  - caption: "Part I: the rules"
    chapters:
      - glob: notebooks/0[0-8]_*
  - caption: "Part II: layout at work"
    chapters:
      - file: notebooks/09_indexing
      - glob: notebooks/1[01]_*
  - caption: "Part III: layout at scale"
    chapters:
      - glob: notebooks/1[2-9]_*
  - caption: In the browser
    chapters:
      - file: book/playground
      - file: book/drills
  - caption: Exercises
    chapters:
      - file: book/installing
      - file: book/practising
      - glob: exercises/*
  - caption: Reference
    chapters:
      - file: book/reference/errors
        sections:
          - file: book/reference/errors/views
          - file: book/reference/errors/axes
          - file: book/reference/errors/joining
          - file: book/reference/errors/broadcasting
          - file: book/reference/errors/products
          - file: book/reference/errors/writing
          - file: book/reference/errors/dtypes
          - file: book/reference/errors/indices
          - file: book/reference/errors/losses
          - file: book/reference/errors/layers
          - file: book/reference/errors/attention
          - file: book/reference/errors/windows
          - file: book/reference/errors/arguments
          - file: book/reference/errors/numpy
          - file: book/reference/errors/gradients
          - file: book/reference/errors/comparing
          - file: book/reference/errors/memory
          - file: book/reference/errors/weights
          - file: book/reference/errors/shards
          - file: book/reference/errors/cuda
      - file: book/reference/view_or_copy
      - file: book/reference/myths
      - file: book/reference/glossary
      - file: book/reference/audit
      - file: book/reference/api
      - file: book/teaching
      - file: book/exams
      - file: book/reference/credits
  - caption: Solutions
    chapters:
      - glob: solutions/*
