// The checks that protect a link. Both polynomials are sparse, so that a step is a few shifts:
// little logic in silicon, and little time in a simulator.
package integrity_pkg;
  import map_pkg::*;
  import torus_pkg::*;

  typedef logic [63:0] crc_t;
  localparam crc_t CRC_SEED = '1;

  // (crc + word) * x^64 modulo x^64 + x^4 + x^3 + x + 1.
  function automatic crc_t crc_word(crc_t crc, logic [63:0] word);
    crc_t sum = crc ^ word;
    crc_t folded = sum ^ (sum >> 60) ^ (sum >> 61) ^ (sum >> 63);
    return folded ^ (folded << 1) ^ (folded << 3) ^ (folded << 4);
  endfunction

  function automatic crc_t crc_beat(crc_t crc, beat_t beat);
    return crc_word(crc_word(crc, beat[127:64]), beat[63:0]);
  endfunction

  // bits * x^8 modulo x^8 + x^2 + x + 1. Each step uses x^8k = x^2k + x^k + 1, for k = 4, 2, 1.
  function automatic logic [7:0] crc8(logic [55:0] bits);
    logic [63:0] rest = {bits, 8'd0};
    rest = 64'(rest[31:0]) ^ (rest >> 32) ^ (rest >> 32 << 4) ^ (rest >> 32 << 8);
    repeat (2) rest = 64'(rest[15:0]) ^ (rest >> 16) ^ (rest >> 16 << 2) ^ (rest >> 16 << 4);
    repeat (2) rest = 64'(rest[7:0]) ^ (rest >> 8) ^ (rest >> 8 << 1) ^ (rest >> 8 << 2);
    return rest[7:0];
  endfunction

  // A header is checked by itself because cut-through acts on it long before the trailer comes.
  function automatic logic [7:0] header_check(header_t header);
    return crc8(header[127:72]);
  endfunction

  function automatic logic [7:0] credit_check(credit_t credit);
    return crc8(56'(credit[31:8]));
  endfunction

  function automatic trailer_t trailer_for(crc_t crc, logic poison);
    trailer_t trailer = '0;
    {trailer.crc_high, trailer.crc_low} = crc;
    trailer.poison = poison;
    return trailer;
  endfunction
endpackage
