format: jb-book
root: book/welcome
parts:
  - caption: Chapters
    chapters:
      - glob: notebooks/*
  - caption: In the browser
    chapters:
      - file: book/playground
      - file: book/drills
  - caption: Exercises
    chapters:
      - file: book/practising
      - glob: exercises/*
  - caption: Reference
    chapters:
      - file: book/reference/errors
      - file: book/reference/view_or_copy
      - file: book/reference/myths
      - file: book/reference/glossary
      - file: book/reference/audit
      - file: book/reference/api
      - file: book/teaching
      - file: book/reference/credits
  - caption: Solutions
    chapters:
      - glob: solutions/*
