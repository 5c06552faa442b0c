"""Everything between the mathematics and the pages: state, links, controls, scenes and the stage."""
