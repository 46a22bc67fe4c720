"""Forms, which are data, and how they are screened, matched and fixed."""
