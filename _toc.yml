format: jb-book
root: book/index
parts:
  - caption: Main text
    chapters:
      - file: book/introduction
      - file: book/experiment
  - caption: Supplement
    chapters:
      - file: book/supplement/data-checks
      - file: book/supplement/learning
  - caption: Audit
    chapters:
  - caption: Beyond the paper
    chapters:
  - caption: Appendix
    chapters:
      - file: book/references
      - file: book/colophon
