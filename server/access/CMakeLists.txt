statescope_library(statescope_access
  SOURCES file_store.cpp gate.cpp secrets.cpp tokens.cpp
  PUBLIC statescope_proto statescope_model Threads::Threads
  PRIVATE statescope_store SQLite::SQLite3 Boost::headers OpenSSL::Crypto spdlog::spdlog)
