site_name: Running the log
# Instant navigation works only for the pages under this address.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]
theme:
  name: material
  font: false
  features:
    - navigation.instant
  palette:
    - scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }
nav:
  - Overview: index.md
  - Retiring two nodes: shrink.md
extra_javascript:
  - path: stopsign/stopsign.js
    type: module
exclude_docs: /stopsign/README.md
not_in_nav: /stopsign/
