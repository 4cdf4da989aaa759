user_preferences:
  - Show amounts in euros
useful_queries:
  - SELECT country, COUNT(*) FROM customers GROUP BY country
lessons_learned:
  - The orders table has no discount column
  - The shop is closed on Sundays
schema:
  customers: id, name, country
  products: id, title, price
  orders: id, customer_id, product_id, total
