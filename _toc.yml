format: jb-book
root: book/index
parts:
  - caption: Main text
    chapters:
      - file: book/introduction
      - file: book/experiment
      - file: book/profiles
  - caption: Supplement
    chapters:
      - file: book/supplement/data-checks
      - file: book/supplement/mixture
      - file: book/supplement/membership
      - file: book/supplement/learning
      - file: book/supplement/gaussian-process
      - file: book/supplement/skin-conductance
  - caption: Audit
    chapters:
  - caption: Beyond the paper
    chapters:
  - caption: Appendix
    chapters:
      - file: book/references
      - file: book/colophon
