format: jb-book
root: index
parts:
  - caption: Main text
    chapters:
      - file: tosses
  - caption: Appendix
    chapters:
      - file: references
