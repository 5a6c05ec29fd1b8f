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
  - caption: Solutions
    chapters:
      - glob: solutions/*
