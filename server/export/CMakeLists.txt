statescope_library(statescope_export
  SOURCES clip.cpp diagram.cpp dot.cpp export.cpp mermaid.cpp perfetto.cpp replay.cpp row_format.cpp rows.cpp text.cpp
  PUBLIC statescope_model statescope_proto
  PRIVATE statescope_ingest statescope_query statescope_store)
