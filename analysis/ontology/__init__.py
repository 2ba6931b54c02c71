"""A business ontology in OWL Lite, made from related terms and the ties that sentences state."""
