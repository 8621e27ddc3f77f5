// The checks that protect a link. Both polynomials are sparse, so that a step is a few shifts:
// little logic in silicon, and little time in a simulator.
package integrity_pkg;
  import map_pkg::*;
  import torus_pkg::*;

  typedef logic [63:0] crc_t;
  localparam crc_t CRC_SEED = '1;

  // Ticks for which a link has waited in vain. When it fills, the link is dead.
  typedef logic [15:0] patience_t;

  // (crc + word) * x^64 modulo x^64 + x^4 + x^3 + x + 1.
  function automatic crc_t crc_word(crc_t crc, logic [63:0] word);
    crc_t sum = crc ^ word;
    crc_t folded = sum ^ (sum >> 60) ^ (sum >> 61) ^ (sum >> 63);
    return folded ^ (folded << 1) ^ (folded << 3) ^ (folded << 4);
  endfunction

  function automatic crc_t crc_beat(crc_t crc, beat_t beat);
    return crc_word(crc_word(crc, beat[127:64]), beat[63:0]);
  endfunction

  // Shortens a polynomial without changing it modulo x^8 + x^2 + x + 1, where for any power of two
  // k, x^8k = x^2k + x^k + 1.
  function automatic logic [63:0] fold(logic [63:0] bits, int k);
    logic [63:0] high = bits >> 8 * k;
    return bits ^ (high << 8 * k) ^ (high << 2 * k) ^ (high << k) ^ high;
  endfunction

  function automatic logic [7:0] crc8(logic [55:0] bits);
    logic [63:0] rest = fold(fold(fold(fold(fold({bits, 8'd0}, 4), 2), 2), 1), 1);
    return rest[7:0];
  endfunction

  // A header is checked by itself because cut-through acts on it long before the trailer comes.
  function automatic logic [7:0] header_check(header_t header);
    return crc8(header[127:72]);
  endfunction

  function automatic logic [7:0] credit_check(credit_t credit);
    return crc8(56'(credit[31:8]));
  endfunction

  function automatic trailer_t trailer_for(crc_t crc);
    trailer_t trailer = '0;
    {trailer.crc_high, trailer.crc_low} = crc;
    return trailer;
  endfunction
endpackage
