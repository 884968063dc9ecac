format: jb-book
root: book/welcome
parts:
  - caption: "Part I: Three ways to ask"
    numbered: 1
    chapters:
      - file: book/01-why-ask
      - file: book/02-deficiency
      - file: book/03-simple
      - file: book/04-self-conf
      - file: book/05-kff
  - caption: "Part II: Letting a bandit choose"
    numbered: 1
    chapters:
      - file: book/06-exp3
      - file: book/07-exp4
      - file: book/08-cem
      - file: book/09-three-examples
      - file: book/10-comb
  - caption: "Part III: Asking in batches"
    numbered: 1
    chapters:
      - file: book/11-batches
      - file: book/12-logistic-bound
      - file: book/13-choosing-the-batch
  - caption: "Part IV: From papers to practice"
    numbered: 1
    chapters:
      - file: book/14-replication
      - file: book/15-beyond-comb
      - file: book/16-your-own-data
  - caption: "Part V: Active learning today"
    numbered: 1
    chapters:
      - file: book/17-committees
      - file: book/18-embeddings
      - file: book/19-biased-labels
  - caption: Your turn
    chapters:
      - file: book/capstone
  - caption: Appendices
    chapters:
      - file: book/a-error-bounds
      - file: book/b-certificate-and-rivals
      - file: book/c-readings
      - file: book/d-the-default
  - caption: Reference
    chapters:
      - file: book/methods
      - file: book/differences
      - file: book/glossary
      - file: book/notation
      - file: book/data
      - file: book/api
      - file: book/bibliography
      - file: book/instructors
      - file: book/demos
