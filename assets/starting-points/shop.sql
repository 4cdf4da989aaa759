-- The demo database for Verify. Only its schema is read.
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, country TEXT);
CREATE TABLE products (id INTEGER PRIMARY KEY, title TEXT, price REAL);
CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER REFERENCES customers,
    product_id INTEGER REFERENCES products,
    total REAL
);

-- Later:
ALTER TABLE orders ADD COLUMN discount REAL;
