# docs/book.md explains how the book is built.
title: Active Learning
author: the alteach authors
copyright: ""

# The book is in book/; this keeps Sphinx from walking the rest.
exclude_patterns: [".*", "**/.*", _build, build, dist, alteach, benchmarks, course, docs, homework, tests, notebooks, students]

execute:
  # A cache would hide a change in the package that breaks a chapter.
  execute_notebooks: force
  # Chapter 16 keeps files beside itself. The build must neither leave nor find any.
  run_in_temp: true
  timeout: 600
  stderr_output: warn

parse:
  # Only what JupyterLab renders too.
  myst_enable_extensions: [dollarmath]

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    cell_tags: book/_ext
  recursive_update: true
  config:
    # Replaces jupyter-book's list, to leave out Thebe, whose script fails on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - book_search
      - cell_tags
      - downloads
      - exercise_boxes
      - kernels
      - page_widgets
      - plain_maths
      - narrow_columns
    include_patterns: [book/*.ipynb, book/*.md]
    suppress_warnings: [myst.domains]
    language: en
    myst_heading_anchors: 3
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    default_role: code
    autodoc_member_order: bysource
    autodoc_typehints: description
    autodoc_typehints_description_target: documented
    # scikit-learn adds this method to every classifier, with links to its own manual.
    autodoc_default_options: {exclude-members: set_score_request}
    napoleon_numpy_docstring: false
    napoleon_use_ivar: true
    templates_path: [book/_ext/templates]
    # A page for the guide's link to the slides, until they are built.
    html_extra_path: [book/_ext/extra]
    html_static_path: [book/_static]
    html_css_files: [book.css, exercises.css, paper.css, search/search.css]
    html_js_files: [exercises.js, scrolling.js, paper.js, theme.js, search/words.js, search/landing.js]
    mathjax3_config:
      # Otherwise every symbol in the prose is a stop for the Tab key.
      options: {menuOptions: {settings: {inTabOrder: false}}}
    html_show_copyright: false
    html_theme_options:
      # The sidebar has a search bar already.
      navbar_persistent: []
