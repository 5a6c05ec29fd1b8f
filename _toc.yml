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
      - glob: book/reference/*
      - file: book/teaching
  - caption: Solutions
    chapters:
      - glob: solutions/*
