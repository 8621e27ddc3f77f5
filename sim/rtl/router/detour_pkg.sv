// What becomes of a route on a machine that starts with dead links. The escape and priority channels
// then follow a table, whose routes wait for each other in no cycle. The adaptive channels keep
// whatever live outputs the routing rule gave them.
package detour_pkg;
  import map_pkg::*;
  import torus_pkg::*;

  // The outputs for eight nodes.
  typedef logic [7:0][3:0] detour_row_t;

  typedef struct packed {
    logic [$clog2(DETOUR_NODES/8)-1:0] row;
    logic [2:0] column;
  } detour_place_t;

  function automatic detour_place_t place_in_table(header_t header, straps_t straps);
    detour_place_t line = detour_place_t'(header.z) * (detour_place_t'(straps.last_y) + 1'b1) + detour_place_t'(header.y);
    return line * (detour_place_t'(straps.last_x) + 1'b1) + detour_place_t'(header.x);
  endfunction

  // A packet that has escaped stays on its detour. If it could adapt again, it might go back to the
  // dead link for ever.
  function automatic route_t detoured(route_t direct, logic [3:0] output_in_table, port_mask_t dead, logic has_escaped);
    route_t route = direct;
    route.adaptive = has_escaped ? '0 : direct.adaptive & ~dead;
    if (direct.escape != '0) route.escape = port_mask_t'(1) << output_in_table;
    return route;
  endfunction
endpackage
