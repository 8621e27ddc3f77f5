#define BOOST_TEST_MODULE toroid
#include <boost/test/unit_test.hpp>
