"""What people call the columns of the tables that they give as input."""

# The likeliest first.
TEXT_COLUMNS = ("text", "content", "contents", "body", "document", "sentence", "abstract")

# In lower case, without spaces, dashes or underscores.
ARTICLE_COLUMNS = ("article", "page", "title", "pagetitle")
CHILD_COLUMNS = ("category", "subcategory", "child")
PARENT_COLUMNS = ("parent", "parentcategory", "supercategory")
