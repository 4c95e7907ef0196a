// Every node but the marker and the lock. No parameters.
// Sources come last: once a query has read a large value, Neo4j copies that buffer for each list of numbers.
MATCH (n) WHERE NOT n:TlpGraph|TlpLock|TlpSource
RETURN id(n) AS id, labels(n) AS labels, properties(n) AS properties
UNION ALL
MATCH (n:TlpSource)
RETURN id(n) AS id, labels(n) AS labels, properties(n) AS properties
