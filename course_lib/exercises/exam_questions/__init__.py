"""More exam questions: twenty-five with five options, on lessons 1 to 8 and 10 to 12."""
