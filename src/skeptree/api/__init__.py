"""One public function for each command, a file each. `skeptree` hands them on lazily."""
