// The routing decision, and nothing else: replace this file to try another rule. Any set of
// adaptive outputs is safe, so long as the escape outputs alone lead home in axis order.
package routing_pkg;
  import map_pkg::*;
  import torus_pkg::*;

  localparam logic [1:0] STAY = 2'b00, PLUS = 2'b01, MINUS = 2'b10;

  function automatic logic [1:0] way_along(logic [7:0] here, logic [7:0] there, logic [7:0] last,
                                           logic wraps, logic [1:0] hint);
    logic [9:0] length = 10'(last) + 10'd1;
    logic [9:0] ahead = 10'(there) - 10'(here) + (there < here ? length : 10'd0);
    // Half way round, even nodes go up and odd ones down, which loads both directions alike.
    logic [1:0] shorter = (ahead << 1) + 10'(here[0]) <= length ? PLUS : MINUS;
    if (here == there) return STAY;
    if (!wraps) return there > here ? PLUS : MINUS;
    return hint == PLUS || hint == MINUS ? hint : shorter;
  endfunction

  function automatic route_t route_packet(header_t header, straps_t straps, logic from_link);
    route_t route;
    port_mask_t closer = {
      way_along(straps.z, header.z, straps.last_z, straps.wraps, header.hints[5:4]),
      way_along(straps.y, header.y, straps.last_y, straps.wraps, header.hints[3:2]),
      way_along(straps.x, header.x, straps.last_x, straps.wraps, header.hints[1:0])
    };
    route.deliver = closer == '0 || (header.deposit && from_link);
    route.adaptive = header.adaptive ? closer : '0;
    route.escape = closer & -closer;
    return route;
  endfunction
endpackage
