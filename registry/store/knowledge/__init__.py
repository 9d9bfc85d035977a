"""What is certain: namespaces, entities, facts and relations, with their history."""
