site_name: On call for the log
theme:
  name: mkdocs
  highlightjs: false
nav:
  - Overview: index.md
  - Losing the leader: failover.md
extra_javascript:
  - path: stopsign/stopsign.js
    type: module
exclude_docs: /stopsign/README.md
not_in_nav: /stopsign/
