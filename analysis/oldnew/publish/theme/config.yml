# Jupyter Book's settings for every book. A book's own _config.yml is laid over them.
copyright: ""
only_build_toc_files: true
execute:
  execute_notebooks: "off" # papermill has run them
parse:
  myst_enable_extensions: [attrs_inline, colon_fence, deflist, dollarmath, smartquotes]
latex:
  use_jupyterbook_latex: false
html:
  home_page_in_navbar: false
  use_multitoc_numbering: false
sphinx:
  recursive_update: true
  config:
    # Jupyter Book's own list also has Thebe, which runs code on a remote server, and others that no page uses.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinxcontrib.bibtex
      - oldnew.publish.site.citations
    language: en
    bibtex_default_style: oldnew
    bibtex_reference_style: oldnew
    suppress_warnings: [myst.domains, bibtex.duplicate_label]
    smartquotes: false # Unlike MyST, Sphinx would also change the quotes and dashes of a value.
    myst_footnote_transition: false
    myst_update_mathjax: false
    mathjax_path: mathjax/tex-chtml-full.js
    mathjax3_config:
      # Only what Sphinx marks as a formula is read as one, whatever a label holds.
      options: { ignoreHtmlClass: bd-container|mathjax_ignore, processHtmlClass: math, enableMenu: false }
      chtml: { matchFontHeight: false, scale: 1.04 }
    html_css_files: [[oldnew.css, { priority: 900 }]]
    html_js_files: [[oldnew.js, { defer: defer }], [search.js, { defer: defer }]]
    html_additional_pages: { source/blank: source.html }
    html_copy_source: false
    html_use_index: false
    html_context: { default_mode: auto }
    html_sidebars: { "**": [masthead.html, search-button-field.html, sbt-sidebar-nav.html] }
    html_theme_options:
      navbar_persistent: []
      shorten_urls: false
      use_download_button: false
      use_fullscreen_button: false
      toc_title: On this page
      article_header_end: [downloads.html, article-header-buttons.html]
      footer_content_items: [imprint.html]
