format: jb-book
root: book/index
parts:
  - caption: Main text
    chapters:
  - caption: Supplement
    chapters:
  - caption: Audit
    chapters:
  - caption: Beyond the paper
    chapters:
  - caption: Appendix
    chapters:
      - file: book/references
      - file: book/colophon
