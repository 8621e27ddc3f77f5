toroid_add_program(heat heat.c)
toroid_add_program(stencil stencil.cpp)
toroid_add_program(matrix_product matrix_product.cpp)
