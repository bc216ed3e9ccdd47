"""What lies between Granian and Django.

Granian's WSGI keeps a thread for as long as a client takes to send or to receive, with no timeout. So Galley uses the
callbacks of its RSGI instead, and a request has a thread only while Django works on it.
"""
