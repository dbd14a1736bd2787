"""From a YAML file to a Suite: text, then nodes, then the schema's types, then the model."""
