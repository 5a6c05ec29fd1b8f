format: jb-book
root: book/welcome
parts:
  - caption: Chapters
    chapters:
      - glob: notebooks/*
  - caption: Exercises
    chapters:
      - file: book/practising
      - glob: exercises/*
  - caption: Reference
    chapters:
      - glob: book/reference/*
  - caption: Solutions
    chapters:
      - glob: solutions/*
