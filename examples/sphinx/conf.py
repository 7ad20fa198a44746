project = "A replicated log"
html_static_path = ["_static"]
html_js_files = [("stopsign/stopsign.js", {"type": "module"})]
html_favicon = "_static/stopsign/stopsign.svg"
html_css_files = ["player.css"]
