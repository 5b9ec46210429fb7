format: jb-book
root: book/index
parts:
  - caption: Start here
    chapters:
      - file: book/evidence
  - caption: "Paying to know (Bennett 2016)"
    chapters:
      - file: notebooks/bennett2016/task
      - file: notebooks/bennett2016/model
      - file: notebooks/bennett2016/prices
      - file: notebooks/bennett2016/fits
      - file: notebooks/bennett2016/speed
      - file: notebooks/bennett2016/participants
      - file: notebooks/bennett2016/trust
      - file: notebooks/bennett2016/real-people
  - caption: Manual
    chapters:
      - file: book/manual/your-data
      - file: book/manual/fitting
      - file: book/manual/simulating
      - file: notebooks/reference
      - file: book/manual/building
      - file: book/manual/performance
      - file: book/manual/contributing
