# Fills web/page.html with the plotting libraries, their licences, and every style sheet and script
# under this folder, and embeds the result for blank_page.cpp.

set(vega vega 5.33.1 1b8504b6731c5311be3269c4d84ca996a5cc293bc772283293ede20c490e16c3)
set(vega_lite vega-lite 5.23.0 e4cbfdd8f6f1abe381c59cd558fd6a559c12b1496bfdf2e0c3295263a40fe4da)
# Vega's package has no licence file. Its own, and that of the D3 modules in it, are in these parts.
set(vega_util vega-util 1.17.3 b09d4c6fb60774628ae4116bb5513190a49a53203bfd697677c22b2726acdf99)
set(d3_array d3-array 3.2.4 6dbf3f2be39e48f86775be6e166a5d3e5a585ca7144453cd6ad1912f5ae4417f)

sonde_npm_file(vega_script ${vega} build/vega.min.js)
sonde_npm_file(vega_lite_script ${vega_lite} build/vega-lite.min.js)
sonde_npm_file(vega_licence ${vega_util} LICENSE)
sonde_npm_file(vega_lite_licence ${vega_lite} LICENSE)
sonde_npm_file(d3_licence ${d3_array} LICENSE)

file(GLOB_RECURSE style_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.css)
file(GLOB_RECURSE script_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.js)
sonde_read(styles ${style_files})
sonde_read(scripts ${script_files})
sonde_read(page ${CMAKE_CURRENT_LIST_DIR}/web/page.html)
string(CONFIGURE "${page}" page @ONLY)
sonde_embed(analysis blank_page.html "${page}")
