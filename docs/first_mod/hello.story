chat "/hello"
type who "Sam"
click greet
expect "Hello, Sam!"
