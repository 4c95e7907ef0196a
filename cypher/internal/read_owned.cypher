// The handle, the ends' handles and the properties of a type's relationships whose owners' handles are in $handle.
UNWIND $handle AS handle
MATCH (<owner>) WHERE id(<owner>) = handle
CALL (<owner>) {
  MATCH (source)-[n:<type>]->(target) WHERE <other>:<label>
  RETURN n, id(source) AS a, id(target) AS b
}
RETURN collect(id(n)) AS handle, collect(a) AS source, collect(b) AS target<columns>
