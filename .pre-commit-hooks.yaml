- id: formspec-check
  name: formspec-anim check
  description: Find the faults in Luanti formspecs.
  entry: formspec-anim check
  language: python
  files: \.(formspec|recording|story)$

- id: formspec-fmt
  name: formspec-anim fmt --check
  description: Fail if a Luanti formspec is not formatted.
  entry: formspec-anim fmt --check
  language: python
  files: \.formspec$
