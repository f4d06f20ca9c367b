#pragma once

// Puts the bytes of the file at `path` into the program, from `name` to `name`_end. The source that
// uses it must be rebuilt when the file changes: see ventral_embed in cmake/targets.cmake.
// NOLINTBEGIN(bugprone-macro-parentheses,modernize-avoid-c-arrays): labels of the assembler.
#define VENTRAL_EMBED_FILE(name, path)                                                       \
  asm(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name "_end:\n.popsection"); \
  extern "C" [[gnu::visibility("hidden")]] const char name[];                                \
  extern "C" [[gnu::visibility("hidden")]] const char name##_end[]
// NOLINTEND(bugprone-macro-parentheses,modernize-avoid-c-arrays)
