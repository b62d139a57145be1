- id: whichtests
  name: whichtests
  description: Run the tests that a push affects, the likeliest failure first.
  entry: whichtests pre-push
  language: python
  stages: [pre-push]
  # A push that only deletes files has none to pass.
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
