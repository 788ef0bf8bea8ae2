// Rewrites states from one layout of bits into another, by table.
#pragma once

#include <span>
#include <stdexcept>

#include "bits.hpp"
#include "buffer.hpp"
#include "machine.hpp"

namespace pddlkit {

// `pieces` has a first bit and a length for each piece of the old state, which lies within a word.
// `rows` has, for each piece and each value that it can take, the bits of the new state to set.
inline Buffer<Word> recode(std::span<const Word> states, size_t old_width, size_t new_width,
                           std::span<const uint32_t> pieces, std::span<const Word> rows) {
  size_t row_count = 0;
  for (size_t piece = 0; piece + 1 < pieces.size(); piece += 2) {
    if (pieces[piece] >= 64 * old_width || pieces[piece + 1] > 31)
      throw std::invalid_argument("no such piece");
    row_count += size_t{1} << pieces[piece + 1];
  }
  if (row_count * new_width != rows.size()) throw std::invalid_argument("rows do not fit pieces");
  Buffer<Word> recoded(states.size() / old_width * new_width);
  with_width(new_width, [&](auto width) {
    for_each_block(states.size() / old_width, 512, 1, [&](size_t first, size_t end) {
      const Word* own = rows.data();
      for (size_t piece = 0; piece + 1 < pieces.size(); piece += 2) {
        const size_t shift = pieces[piece] % 64, values = size_t{1} << pieces[piece + 1];
        const Word* from = &states[first * old_width + pieces[piece] / 64];
        Word* __restrict to = &recoded[first * width];
        for (size_t state = 0; state < end - first; ++state) {
          const Word* row = own + (from[state * old_width] >> shift & (values - 1)) * width;
          for (size_t word = 0; word < width; ++word) to[state * width + word] |= row[word];
        }
        own += values * width;
      }
    });
  });
  return recoded;
}

}  // namespace pddlkit
