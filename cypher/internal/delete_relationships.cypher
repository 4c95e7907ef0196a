// Delete the relationships with the handles in $handle.
UNWIND $handle AS handle
MATCH ()-[r]->() WHERE id(r) = handle
DELETE r
