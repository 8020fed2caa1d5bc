site_name: toolkit
site_description: Judge a community partition, and find the people who bridge communities.
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections]
nav:
  - Guide: index.md
  - Analysis:
      - Brokers: brokers.md
      - How good are the rankings?: broker-evidence.md
      - Known groups: groups.md
      - Detectors: detectors.md
      - Comparing detectors: comparing.md
      - Overlap and two modes: overlap.md
      - Added links and time: change.md
  - In and out:
      - Backends: backends.md
      - Files: files.md
      - Graph formats and writing: formats.md
      - Larger than memory: large.md
      - Pictures: pictures.md
      - The report: report.md
      - Command line: cli.md
  - Reference:
      - Definitions: definitions.md
      - Coming from RELISON: relison.md
      - Coming from networkx or igraph: migrating.md
      - Performance: performance.md
      - API reference: api.md
      - Contributing: contributing.md
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            show_root_heading: true
            show_source: false
            separate_signature: true
            docstring_section_style: list
            docstring_options: {returns_multiple_items: false}
