- id: formspec-check
  name: formspec-anim check
  description: Find the faults in Luanti formspecs, and in the Lua that makes them.
  entry: formspec-anim check --no-run
  language: python
  # A story may show a Lua file.
  additional_dependencies: [lupa]
  files: \.(lua|formspec|recording|story)$
  # A mod is read whole, so its files are best checked together.
  require_serial: true

- id: formspec-fmt
  name: formspec-anim fmt --check
  description: Fail if a Luanti formspec is not formatted.
  entry: formspec-anim fmt --check --skip-captured
  language: python
  files: \.formspec$
