# libFuzzer programs. Only the `fuzz` preset can link them; scripts/fuzz builds and runs them.

find_package(tomlplusplus REQUIRED)

statescope_library(fuzz_support SOURCES fuzz.cpp PUBLIC statescope_json PRIVATE statescope_model)
statescope_library(fuzz_sample SOURCES sample.cpp PUBLIC fuzz_support statescope_ingest SQLite::SQLite3 PRIVATE zstd::libzstd_shared)
set_target_properties(fuzz_support fuzz_sample PROPERTIES EXCLUDE_FROM_ALL ON)

function(statescope_fuzzer name)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${ARGN})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

statescope_fuzzer(batches fuzz_sample)
statescope_fuzzer(blocks fuzz_sample)
statescope_fuzzer(commands statescope_fsm statescope_scope)
statescope_fuzzer(files fuzz_sample statescope_analysis statescope_export)
statescope_fuzzer(rules statescope_model tomlplusplus::tomlplusplus)
statescope_fuzzer(spool statescope_fsm statescope_scope)
target_sources(fuzz_rules PRIVATE ${PROJECT_SOURCE_DIR}/server/analysis/rules.cpp)

if(STATESCOPE_SANITIZE MATCHES fuzzer)
  # Generated code is protobuf's to answer for, and would take the longest to compile.
  target_compile_options(statescope_proto PRIVATE -fno-sanitize=all)
endif()
