title: Shape, Stride, Storage
author: the Stridebook developers
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", venv, node_modules, src, tests, docs, examples, marks, frontend, stridebook-work, my-course, site]

# Pages show the stored outputs, which nbval holds true.
execute:
  execute_notebooks: "off"

# No dollarmath: MathJax would come from a CDN. Formulas are written as code.
parse:
  myst_enable_extensions: [colon_fence, deflist]

# The repository's address on GitHub. Setting it adds the Colab buttons; see docs/publishing.md.
repository:
  url: ""

launch_buttons:
  binderhub_url: ""

sphinx:
  recursive_update: true
  extra_extensions: [sphinx.ext.autodoc, stridebook.course.sphinxext]
  config:
    myst_heading_anchors: 3
    default_role: code
    add_module_names: false
    autodoc_typehints: none
    autodoc_member_order: bysource
    toc_object_entries: false
    smartquotes: false  # an error text must stay as people will search for it
    nb_render_error_lexer: none
    nb_mime_priority_overrides:
      - ["*", "application/vnd.jupyter.widget-view+json", null]
    nb_ipywidgets_js: {}
    html_context: {default_mode: auto}
    html_js_files: [storage.js, print.js, drawers.js]
    html_static_path: [book/assets]
    html_css_files: [book.css, cheatsheet.css]
    html_theme_options:
      navbar_persistent: []  # otherwise the phone's menu button is dead, and search shows twice
      use_fullscreen_button: false
      max_navbar_depth: 1  # the error index lists its own topics; the toggle for them has no name
