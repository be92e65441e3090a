target_sources(keyreel PRIVATE ledger.cpp search.cpp)
